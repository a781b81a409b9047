#pragma once

#include <cstdint>
#include <cstring>

namespace sheaf {

inline constexpr bool is_x86_64 = false;
inline constexpr unsigned first_vector_level = 2;

/// The counter runs at anything from 24 MHz to 1 GHz, and says at which.
inline std::uint64_t ticks_now() noexcept {
  std::uint64_t count = 0, hertz = 0;
  asm volatile("mrs %0, cntvct_el0" : "=r"(count));
  asm("mrs %0, cntfrq_el0" : "=r"(hertz));
  return count * (2'500'000'000U / static_cast<std::uint32_t>(hertz));
}

/// `yield` takes no time on cores that have one thread.
inline void spin_pause() noexcept { asm volatile("isb"); }

inline constexpr unsigned nearest_without_traps = 0;
inline constexpr unsigned flush_denormals = 1U << 24;

inline unsigned float_control() noexcept {
  std::uint64_t control = 0;
  asm volatile("mrs %0, fpcr" : "=r"(control));
  return control;
}
inline void set_float_control(unsigned control) noexcept {
  asm volatile("msr fpcr, %0" : : "r"(std::uint64_t{control}) : "memory");
}
inline std::uint64_t float_modes() noexcept { return float_control(); }
inline void set_float_modes(std::uint64_t modes) noexcept { set_float_control(modes); }

/// Arm's cores notice a run of whole lines, and bypass the caches by themselves.
inline void stream_16_bytes(void *to, const void *from) noexcept { std::memcpy(to, from, 16); }
inline void finish_streaming() noexcept {}

} // namespace sheaf
