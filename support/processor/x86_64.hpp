#pragma once

#include <cstdint>

#include <emmintrin.h>

namespace sheaf {

inline constexpr bool is_x86_64 = true;
inline constexpr unsigned first_vector_level = 3;

inline std::uint64_t ticks_now() noexcept { return __builtin_ia32_rdtsc(); }
inline void spin_pause() noexcept { _mm_pause(); }

inline constexpr unsigned nearest_without_traps = 0x1f80;
inline constexpr unsigned flush_denormals = 0x8040;

/// MXCSR also holds the flags of past exceptions, which these two leave alone.
inline constexpr unsigned exception_flags = 0x3f;
inline unsigned float_control() noexcept { return _mm_getcsr() & ~exception_flags; }
inline void set_float_control(unsigned control) noexcept {
  _mm_setcsr(control | (_mm_getcsr() & exception_flags));
}

/// With the x87 unit's control word, which rules `long double`.
inline std::uint64_t float_modes() noexcept {
  std::uint16_t x87 = 0;
  asm volatile("fnstcw %0" : "=m"(x87));
  return std::uint64_t{x87} << 32 | float_control();
}
inline void set_float_modes(std::uint64_t modes) noexcept {
  const std::uint16_t x87 = modes >> 32;
  asm volatile("fldcw %0" : : "m"(x87));
  set_float_control(static_cast<unsigned>(modes));
}

inline void stream_16_bytes(void *to, const void *from) noexcept {
  _mm_stream_si128(static_cast<__m128i *>(to), _mm_loadu_si128(static_cast<const __m128i *>(from)));
}
inline void finish_streaming() noexcept { _mm_sfence(); }

} // namespace sheaf
