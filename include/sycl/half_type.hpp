// sycl::half: IEEE 754 binary16.
#pragma once

#include <sycl/bit_cast.hpp>
#include <sycl/detail/fusible.hpp>
#include <sycl/detail/old_clang.hpp>

#include <cstdint>
#include <functional>
#include <iosfwd>
#include <limits>

namespace sycl {

// As in DPC++, lookup by argument must not lead from a half to the built-in functions. They take
// mixed arguments exactly, so they would beat a program's own functions of the same names.
namespace detail::binary16 {
class half;
}
using half = detail::binary16::half;

namespace detail {
/// Whether `T` is a class that holds a floating-point number narrower than float.
template <class T> inline constexpr bool is_narrow_float_v = std::is_same_v<T, half>;
} // namespace detail

class detail::binary16::half {
  template <class T>
  using if_arithmetic = std::enable_if_t<
      std::is_arithmetic_v<T> || (std::is_enum_v<T> && std::is_convertible_v<T, int>), int>;
  /// With a floating-point operand the result is that type. With an integer it is half.
  template <class T> using mixed = std::conditional_t<std::is_floating_point_v<T>, T, half>;

public:
  half() = default;
  constexpr half(float value) noexcept : m_value(static_cast<detail::float16>(value)) {}
  /// Rounds once, where going through float would round twice.
  template <class T, std::enable_if_t<std::is_arithmetic_v<T> || std::is_same_v<T, detail::float16>,
                                      int> = 0>
  constexpr half(T value) noexcept : m_value(static_cast<detail::float16>(value)) {}
  template <class T,
            std::enable_if_t<detail::is_narrow_float_v<T> && !std::is_same_v<T, half>, int> = 0>
  constexpr half(const T &value) noexcept : half(static_cast<float>(value)) {}

  constexpr operator float() const noexcept { return static_cast<float>(m_value); }

#define SHEAF_HALF_OPERATOR(op, result)                                                            \
  friend constexpr half operator op(half a, half b) noexcept {                                     \
    return static_cast<detail::float16>(result);                                                   \
  }                                                                                                \
  template <class T, if_arithmetic<T> = 0>                                                         \
  friend constexpr mixed<T> operator op(half a, T b) noexcept {                                    \
    return static_cast<mixed<T>>(a) op static_cast<mixed<T>>(b);                                   \
  }                                                                                                \
  template <class T, if_arithmetic<T> = 0>                                                         \
  friend constexpr mixed<T> operator op(T a, half b) noexcept {                                    \
    return static_cast<mixed<T>>(a) op static_cast<mixed<T>>(b);                                   \
  }                                                                                                \
  constexpr half &operator op## = (half b) noexcept { return *this = *this op b; }                 \
  template <class T, if_arithmetic<T> = 0> constexpr half &operator op## = (T b) noexcept {        \
    return *this = *this op b;                                                                     \
  }
  SHEAF_HALF_OPERATOR(+, detail::fusible_sum(a.m_value, b.m_value))
  SHEAF_HALF_OPERATOR(-, detail::fusible_difference(a.m_value, b.m_value))
  SHEAF_HALF_OPERATOR(*, a.m_value *b.m_value)
  SHEAF_HALF_OPERATOR(/, a.m_value / b.m_value)
#undef SHEAF_HALF_OPERATOR

  // Comparisons need no operators: the conversion to float is exact.
  constexpr half operator+() const noexcept { return *this; }
  constexpr half operator-() const noexcept { return static_cast<detail::float16>(-m_value); }
  constexpr half &operator++() noexcept { return *this += 1; }
  constexpr half &operator--() noexcept { return *this -= 1; }
  constexpr half operator++(int) noexcept {
    const half old = *this;
    ++*this;
    return old;
  }
  constexpr half operator--(int) noexcept {
    const half old = *this;
    --*this;
    return old;
  }

  template <class Char, class Traits>
  friend std::basic_istream<Char, Traits> &operator>>(std::basic_istream<Char, Traits> &in,
                                                      half &value) {
    double wide = 0;
    in >> wide;
    value = wide;
    return in;
  }
  template <class Char, class Traits>
  friend std::basic_ostream<Char, Traits> &operator<<(std::basic_ostream<Char, Traits> &out,
                                                      half value) {
    return out << static_cast<float>(value);
  }

private:
  detail::float16 m_value;
};

} // namespace sycl

template <> struct std::hash<sycl::half> {
  std::size_t operator()(sycl::half value) const noexcept {
    return value == 0 ? 0 : sycl::bit_cast<std::uint16_t>(value);
  }
};

/// What differs from float.
template <> class std::numeric_limits<sycl::half> : public std::numeric_limits<float> {
  static constexpr sycl::half from_bits(std::uint16_t bits) {
    return sycl::bit_cast<sycl::half>(bits);
  }

public:
  static constexpr int digits = 11;
  static constexpr int digits10 = 3;
  static constexpr int max_digits10 = 5;
  static constexpr int min_exponent = -13;
  static constexpr int min_exponent10 = -4;
  static constexpr int max_exponent = 16;
  static constexpr int max_exponent10 = 4;

  static constexpr sycl::half min() noexcept { return from_bits(0x0400); }
  static constexpr sycl::half max() noexcept { return from_bits(0x7bff); }
  static constexpr sycl::half lowest() noexcept { return from_bits(0xfbff); }
  static constexpr sycl::half epsilon() noexcept { return from_bits(0x1400); }
  static constexpr sycl::half round_error() noexcept { return from_bits(0x3800); }
  static constexpr sycl::half infinity() noexcept { return from_bits(0x7c00); }
  static constexpr sycl::half quiet_NaN() noexcept { return from_bits(0x7e00); }
  static constexpr sycl::half signaling_NaN() noexcept { return from_bits(0x7d00); }
  static constexpr sycl::half denorm_min() noexcept { return from_bits(0x0001); }
};
