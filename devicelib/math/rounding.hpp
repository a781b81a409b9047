// Operations that round once, to nearest, for processors that have no instruction for them.
#pragma once

#include "devicelib/math/exact.hpp"

namespace sheaf::math {

/// The lowest bit of the result is set if any set bit was shifted out.
inline u128 shift_keeping_trace(u128 digits, int places) {
  if (places >= 128) return digits != 0;
  return digits >> places | (digits >> places << places != digits);
}

/// `digits / 2^places`, rounded to the nearest whole number, and ties to an even one.
inline std::uint64_t round_off(u128 digits, int places) {
  const u128 quarters =
      places >= 2 ? shift_keeping_trace(digits, places - 2) : digits << (2 - places);
  return static_cast<std::uint64_t>((quarters + 1 + (quarters >> 2 & 1)) >> 2);
}

template <class T> T fma_by_integers(T x, T y, T z) {
  if (!is_finite(x) || !is_finite(y) || x == 0 || y == 0) return x * y + z;
  if (!is_finite(z)) return z;
  if (z == 0) return x * y;

  // Both terms end near bit 125, so that a shift loses bits only where little can cancel.
  constexpr int top = 126, product_shift = top - 2 * limits<T>::digits;
  int x_exponent = 0, y_exponent = 0, z_exponent = 0;
  u128 product = u128{digits_of(abs(x), x_exponent)} * digits_of(abs(y), y_exponent)
                 << product_shift;
  u128 addend = u128{digits_of(abs(z), z_exponent)} << (top - limits<T>::digits);
  const int product_exponent = x_exponent + y_exponent - product_shift;
  const int addend_exponent = z_exponent - (top - limits<T>::digits);
  const int exponent = product_exponent > addend_exponent ? product_exponent : addend_exponent;
  product = shift_keeping_trace(product, exponent - product_exponent);
  addend = shift_keeping_trace(addend, exponent - addend_exponent);

  const bool is_negative = has_sign(x) != has_sign(y), adds = is_negative == has_sign(z);
  const u128 sum = adds ? product + addend : product > addend ? product - addend : addend - product;
  if (sum == 0) return 0;
  const int spare = 128 - __builtin_clzg(sum) - limits<T>::digits;
  const int below_least = limits<T>::min_exponent - limits<T>::digits - exponent;
  const int places = spare > below_least ? spare : below_least;
  const T size = ldexp(static_cast<T>(round_off(sum, places)), exponent + places);
  return (product > addend ? is_negative : has_sign(z)) ? -size : size;
}

inline constexpr int half_fraction_bits = 10, least_half_exponent = -24;
inline constexpr std::uint16_t half_sign = 0x8000, half_infinity = 0x7c00, half_nan = 0x7e00;

inline std::uint16_t to_half_bits(double x) {
  const std::uint16_t sign = has_sign(x) ? half_sign : 0;
  if (is_nan(x)) return sign | half_nan;
  if (x == 0) return sign;
  if (abs(x) >= 0x1p16) return sign | half_infinity;
  int exponent = 0;
  const std::uint64_t digits = digits_of(abs(x), exponent);
  const int above_least =
      exponent + fraction_bits<double> - half_fraction_bits - least_half_exponent;
  const int steps = above_least > 0 ? above_least : 0;
  // The leading bit, and a carry out of the rounding, add to the exponent's field.
  return sign | ((steps << half_fraction_bits) +
                 round_off(digits, least_half_exponent + steps - exponent));
}

inline float from_half_bits(std::uint16_t half) {
  const int size = half & ~half_sign;
  const int steps = size >> half_fraction_bits == 0 ? 0 : (size >> half_fraction_bits) - 1;
  const float value = size > half_infinity ? not_a_number<float>
                      : size == half_infinity
                          ? infinity<float>
                          : static_cast<float>(size - (steps << half_fraction_bits)) *
                                power_of_two<float>(least_half_exponent + steps);
  return (half & half_sign) != 0 ? -value : value;
}

} // namespace sheaf::math
