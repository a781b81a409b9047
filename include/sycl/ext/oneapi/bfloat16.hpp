// sycl_ext_oneapi_bfloat16: the upper half of a float. Arithmetic is done in float.
#pragma once

#include <sheaf/abi/builtins.hpp>
#include <sycl/half_type.hpp>

#define SYCL_EXT_ONEAPI_BFLOAT16 1

namespace sycl::ext::oneapi {

class bfloat16 {
  template <class T>
  using if_number = std::enable_if_t<std::is_arithmetic_v<T> || std::is_same_v<T, half>, int>;

public:
  bfloat16() = default;
  constexpr bfloat16(float value) noexcept : m_bits(round_to_nearest_even(value)) {}
  template <class T, std::enable_if_t<std::is_same_v<T, half>, int> = 0>
  constexpr bfloat16(T value) noexcept : bfloat16(static_cast<float>(value)) {}

  constexpr operator float() const noexcept {
    return sycl::bit_cast<float>(static_cast<std::uint32_t>(m_bits) << 16);
  }

  // As in DPC++, the result is a bfloat16 whatever the other operand is.
#define SHEAF_BFLOAT16_OPERATOR(op)                                                                \
  friend constexpr bfloat16 operator op(bfloat16 a, bfloat16 b) noexcept {                         \
    return static_cast<float>(a) op static_cast<float>(b);                                         \
  }                                                                                                \
  template <class T, if_number<T> = 0>                                                             \
  friend constexpr bfloat16 operator op(bfloat16 a, T b) noexcept {                                \
    return static_cast<float>(a) op static_cast<float>(b);                                         \
  }                                                                                                \
  template <class T, if_number<T> = 0>                                                             \
  friend constexpr bfloat16 operator op(T a, bfloat16 b) noexcept {                                \
    return static_cast<float>(a) op static_cast<float>(b);                                         \
  }                                                                                                \
  constexpr bfloat16 &operator op## = (bfloat16 b) noexcept { return *this = *this op b; }
  SHEAF_BFLOAT16_OPERATOR(+)
  SHEAF_BFLOAT16_OPERATOR(-)
  SHEAF_BFLOAT16_OPERATOR(*)
  SHEAF_BFLOAT16_OPERATOR(/)
#undef SHEAF_BFLOAT16_OPERATOR

  // Comparisons and output need no operators: the conversion to float is exact.
  constexpr bfloat16 operator-() const noexcept { return -static_cast<float>(*this); }
  constexpr bfloat16 &operator++() noexcept { return *this += 1; }
  constexpr bfloat16 &operator--() noexcept { return *this -= 1; }
  constexpr bfloat16 operator++(int) noexcept {
    const bfloat16 old = *this;
    ++*this;
    return old;
  }
  constexpr bfloat16 operator--(int) noexcept {
    const bfloat16 old = *this;
    --*this;
    return old;
  }

  template <class Char, class Traits>
  friend std::basic_istream<Char, Traits> &operator>>(std::basic_istream<Char, Traits> &in,
                                                      bfloat16 &value) {
    float wide = 0;
    in >> wide;
    value = wide;
    return in;
  }

private:
  static constexpr std::uint16_t round_to_nearest_even(float value) noexcept {
    if (!__builtin_is_constant_evaluated() && sheaf::on_device())
      return static_cast<std::uint16_t>(__sheaf_round_to_bf16(value));
    const auto bits = sycl::bit_cast<std::uint32_t>(value);
    // Rounding a NaN could carry it into another value, and truncating could make it infinite.
    if ((bits & 0x7fffffff) > 0x7f800000) return static_cast<std::uint16_t>(bits >> 16 | 0x40);
    return static_cast<std::uint16_t>((bits + 0x7fff + (bits >> 16 & 1)) >> 16);
  }

  std::uint16_t m_bits;
};

} // namespace sycl::ext::oneapi

template <>
inline constexpr bool sycl::detail::is_narrow_float_v<sycl::ext::oneapi::bfloat16> = true;

template <> struct std::hash<sycl::ext::oneapi::bfloat16> {
  std::size_t operator()(sycl::ext::oneapi::bfloat16 value) const noexcept {
    return value == 0 ? 0 : sycl::bit_cast<std::uint16_t>(value);
  }
};

/// What differs from float.
template <>
class std::numeric_limits<sycl::ext::oneapi::bfloat16> : public std::numeric_limits<float> {
  using type = sycl::ext::oneapi::bfloat16;
  static constexpr type from_bits(std::uint16_t bits) { return sycl::bit_cast<type>(bits); }

public:
  static constexpr bool is_iec559 = false;
  static constexpr int digits = 8;
  static constexpr int digits10 = 2;
  static constexpr int max_digits10 = 4;

  static constexpr type min() noexcept { return from_bits(0x0080); }
  static constexpr type max() noexcept { return from_bits(0x7f7f); }
  static constexpr type lowest() noexcept { return from_bits(0xff7f); }
  static constexpr type epsilon() noexcept { return from_bits(0x3c00); }
  static constexpr type round_error() noexcept { return from_bits(0x3f00); }
  static constexpr type infinity() noexcept { return from_bits(0x7f80); }
  static constexpr type quiet_NaN() noexcept { return from_bits(0x7fc0); }
  static constexpr type signaling_NaN() noexcept { return from_bits(0x7fa0); }
  static constexpr type denorm_min() noexcept { return from_bits(0x0001); }
};
