// Bit manipulation, as CUDA's integer intrinsics and PTX define it.
#pragma once

#include <sycl/builtins.hpp>

namespace syclcompat {
namespace detail {

constexpr std::uint64_t joined_words(std::uint32_t low, std::uint32_t high) {
  return std::uint64_t{high} << 32 | low;
}

/// `count` may be anything.
template <class Bits> constexpr Bits low_bits(std::uint32_t count) {
  return static_cast<Bits>(count < 8 * sizeof(Bits) ? (Bits{1} << count) - 1 : ~Bits{0});
}

} // namespace detail

/// The field of `count` bits at `start`, as far as it lies in `source`. It is sign-extended if `T`
/// is signed.
template <class T> T bfe_safe(T source, std::uint32_t start, std::uint32_t count) {
  using bits = std::make_unsigned_t<T>;
  constexpr std::uint32_t width = 8 * sizeof(T);
  if (count == 0) return 0;
  if (start >= width) return static_cast<T>(std::is_signed_v<T> ? source >> (width - 1) : 0);
  // The field goes to the top, and comes down with the sign or with zeroes.
  const std::uint32_t present = sycl::min(count, width - start);
  const auto at_top = static_cast<T>(static_cast<bits>(source) << (width - start - present));
  return static_cast<T>(at_top >> (width - present));
}

/// `into`, with `count` bits at `start` replaced by the low bits of `field`.
template <class T> T bfi_safe(T field, T into, std::uint32_t start, std::uint32_t count) {
  using bits = std::make_unsigned_t<T>;
  if (start >= 8 * sizeof(T)) return into;
  const auto place = static_cast<bits>(detail::low_bits<bits>(count) << start);
  return static_cast<T>((into & ~place) | (static_cast<bits>(field) << start & place));
}

// Shifts of `high:low`. A left shift gives the upper word, and a right shift the lower one. The
// forms with a `c` clamp the distance to 32, and the others take it modulo 32.
inline unsigned int funnelshift_lc(unsigned int low, unsigned int high, unsigned int distance) {
  return static_cast<unsigned int>(detail::joined_words(low, high) << sycl::min(distance, 32U) >>
                                   32);
}
inline unsigned int funnelshift_rc(unsigned int low, unsigned int high, unsigned int distance) {
  return static_cast<unsigned int>(detail::joined_words(low, high) >> sycl::min(distance, 32U));
}
inline unsigned int funnelshift_l(unsigned int low, unsigned int high, unsigned int distance) {
  return funnelshift_lc(low, high, distance % 32);
}
inline unsigned int funnelshift_r(unsigned int low, unsigned int high, unsigned int distance) {
  return funnelshift_rc(low, high, distance % 32);
}

inline int cast_double_to_int(double value, bool use_high32 = true) {
  return static_cast<int>(sycl::bit_cast<std::uint64_t>(value) >> (use_high32 ? 32 : 0));
}
inline double cast_ints_to_double(int high32, int low32) {
  return sycl::bit_cast<double>(detail::joined_words(low32, high32));
}

template <class T> T reverse_bits(T value) {
  static_assert(std::is_unsigned_v<T>, "reverse_bits takes an unsigned integer");
  // Swaps halves, then quarters, and so on. LLVM makes one instruction of it where there is one.
  auto lower = static_cast<T>(~T{0});
  sycl::detail::for_each_index<__builtin_ctz(8 * sizeof(T))>([&](int step) {
    const unsigned distance = 4 * sizeof(T) >> step;
    lower ^= static_cast<T>(lower << distance);
    value = static_cast<T>((value >> distance & lower) | (value & lower) << distance);
  });
  return value;
}

/// Byte `i` of the result is the byte of `b:a` that the low three bits of nibble `i` name.
inline unsigned int byte_level_permute(unsigned int a, unsigned int b, unsigned int selector) {
  unsigned int result = 0;
  sycl::detail::for_each_index<4>([&](int i) {
    const unsigned int source = selector >> 4 * i & 7;
    result |= static_cast<unsigned int>(detail::joined_words(a, b) >> 8 * source & 0xff) << 8 * i;
  });
  return result;
}

/// Any bitwise function of three words. `table` is its result for 0xf0, 0xcc and 0xaa.
inline std::uint32_t ternary_logic_op(std::uint32_t a, std::uint32_t b, std::uint32_t c,
                                      std::uint8_t table) {
  std::uint32_t result = 0;
  sycl::detail::for_each_index<8>([&](int row) {
    if (table >> row & 1) result |= (row & 4 ? a : ~a) & (row & 2 ? b : ~b) & (row & 1 ? c : ~c);
  });
  return result;
}

/// The position of the lowest set bit, counted from 1. Zero has none, and gives 0.
template <class T> int ffs(T value) {
  static_assert(std::is_integral_v<T>, "ffs takes an integer");
  return value == 0 ? 0 : static_cast<int>(sycl::ctz(value)) + 1;
}

} // namespace syclcompat
