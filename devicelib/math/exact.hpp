// The functions that take a number apart, and have one right answer.
#pragma once

#include "devicelib/math/arithmetic.hpp"

#include <bit>
#include <climits>
#include <cstdint>
#include <type_traits>

namespace sheaf::math {

using u128 = unsigned __int128;
template <class T> using bits = std::conditional_t<is_float<T>, std::uint32_t, std::uint64_t>;
template <class T> inline constexpr int fraction_bits = limits<T>::digits - 1;
template <class T> inline constexpr int bias = limits<T>::max_exponent - 1;
/// A number near 1 becomes infinite if multiplied by two to this power, and zero if divided.
template <class T> inline constexpr int exponent_span = bias<T> + fraction_bits<T> + 4;

template <class T> constexpr T power_of_two(int n) {
  return std::bit_cast<T>(static_cast<bits<T>>(n + bias<T>) << fraction_bits<T>);
}

/// `x * 2^n`, rounded once, for an `x` near 1 and an `n` within `exponent_span`.
template <class T> T scale(T x, int n) {
  return x * power_of_two<T>(n / 2) * power_of_two<T>(n - n / 2);
}

template <class T> T frexp(T x, int *exponent) {
  *exponent = 0;
  if (x == 0 || !is_finite(x)) return x;
  const int shift = abs(x) < limits<T>::min() ? limits<T>::digits : 0;
  const auto normal = std::bit_cast<bits<T>>(x * power_of_two<T>(shift));
  *exponent = static_cast<int>(normal << 1 >> limits<T>::digits) - bias<T> + 1 - shift;
  return std::bit_cast<T>(normal - (static_cast<bits<T>>(*exponent + shift) << fraction_bits<T>));
}

template <class T> T ldexp(T x, int n) {
  int exponent = 0;
  const T fraction = frexp(x, &exponent);
  const auto total = clamp<std::int64_t>(std::int64_t{exponent} + n, exponent_span<T>);
  return scale(fraction, static_cast<int>(total));
}

template <class T> int ilogb(T x) {
  if (x == 0 || is_nan(x)) return INT_MIN;
  if (!is_finite(x)) return INT_MAX;
  int exponent = 0;
  frexp(x, &exponent);
  return exponent - 1;
}

template <class T> T logb(T x) {
  if (x == 0) return -infinity<T>;
  return is_finite(x) ? static_cast<T>(ilogb(x)) : abs(x);
}

template <class T> T modf(T x, T *whole) {
  *whole = trunc(x);
  return copysign(*whole == x ? 0 : x - *whole, x);
}

template <class T> T fdim(T x, T y) { return x <= y ? 0 : x - y; }

template <class T> T nextafter(T x, T toward) {
  if (is_nan(x) || is_nan(toward)) return x + toward;
  if (x == toward) return toward;
  if (x == 0) return copysign(limits<T>::denorm_min(), toward);
  const auto pattern = std::bit_cast<bits<T>>(x);
  return std::bit_cast<T>((x < toward) == (x > 0) ? pattern + 1 : pattern - 1);
}

/// The digits of a finite `x` above zero, such that `x` is the digits times 2^`exponent`.
template <class T> std::uint64_t digits_of(T x, int &exponent) {
  const T fraction = frexp(x, &exponent);
  exponent -= limits<T>::digits;
  return static_cast<std::uint64_t>(fraction * power_of_two<T>(limits<T>::digits));
}

/// Long division of one number above zero by another. Returns the rest, and the quotient's low
/// bits.
template <class T> T divide(T x, T y, unsigned &quotient) {
  quotient = 0;
  if (x < y) return x;
  int x_exponent = 0, y_exponent = 0;
  std::uint64_t rest = digits_of(x, x_exponent);
  const std::uint64_t divisor = digits_of(y, y_exponent);
  constexpr int room = is_float<T> ? 31 : 11;
  int left = x_exponent - y_exponent;
  do {
    const int step = left < room ? left : room;
    left -= step;
    rest <<= step;
    quotient = (quotient << step) + static_cast<unsigned>(rest / divisor);
    rest %= divisor;
  } while (left != 0);
  return ldexp(static_cast<T>(rest), y_exponent);
}

template <class T> bool has_remainder(T x, T y) { return is_finite(x) && abs(y) > 0; }

template <class T> T fmod(T x, T y) {
  unsigned quotient = 0;
  return has_remainder(x, y) ? copysign(divide(abs(x), abs(y), quotient), x) : not_a_number<T>;
}

template <class T> T remquo(T x, T y, int *low_bits) {
  *low_bits = 0;
  if (!has_remainder(x, y)) return not_a_number<T>;
  unsigned quotient = 0;
  T rest = divide(abs(x), abs(y), quotient);
  if (2 * rest > abs(y) || (2 * rest == abs(y) && quotient % 2 == 1)) {
    rest -= abs(y);
    ++quotient;
  }
  *low_bits = static_cast<int>(quotient & INT_MAX) * (has_sign(x) == has_sign(y) ? 1 : -1);
  return has_sign(x) ? -rest : rest;
}

template <class T> T remainder(T x, T y) {
  int low_bits = 0;
  return remquo(x, y, &low_bits);
}

} // namespace sheaf::math
