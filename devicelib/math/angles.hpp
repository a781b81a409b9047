// The circular functions and their inverses.
#pragma once

#include "devicelib/math/exact.hpp"

namespace sheaf::math {

/// An angle as whole quarter turns, of which only the last two bits count, and a rest of at most
/// half a quarter turn.
template <class T> struct angle {
  unsigned quarters;
  wide<T> rest;
};

template <class T> inline constexpr wide<T> half_pi{pi<T>.high / 2, pi<T>.low / 2};
/// What `half_pi` leaves out.
template <class T>
inline constexpr T half_pi_tail =
    is_float<T> ? half_pi<double>.high - half_pi<T>.high - half_pi<T>.low + half_pi<double>.low
                : -0x1.f1976b7ed8fbcp-109 / 2;

/// 2 / pi, from 64 bits before the point.
inline constexpr std::uint64_t two_over_pi[] = {0,
                                                0xa2f9836e4e441529,
                                                0xfc2757d1f534ddc0,
                                                0xdb6295993c439041,
                                                0xfe5163abdebbc561,
                                                0xb7246e3a424dd2e0,
                                                0x06492eea09d1921c,
                                                0xfe1deb1cb129a73e,
                                                0xe88235f52ebb4484,
                                                0xe99c7026b45f7e41,
                                                0x3991d639835339f4,
                                                0x9c845f8bbdf9283b,
                                                0x1ff897ffde05980f,
                                                0xef2f118b5a0a6d1f,
                                                0x6d367ecf27cb09b7,
                                                0x4f463f669e5fea2d,
                                                0x7527bac7ebe5f17b,
                                                0x3d0739f78a5292ea,
                                                0x6bfb5fb11f8d5d08,
                                                0x56033046fc7b6bab,
                                                0xf0cfbc209af4361d};

/// Payne and Hanek's method: of 2 / pi, only the 192 bits that decide the quarter and the rest are
/// multiplied with the number's digits.
[[gnu::noinline]] inline angle<double> reduce_large(double x) {
  int exponent = 0;
  const std::uint64_t digits = digits_of(x, exponent);
  const int first_bit = exponent - 2 + 64;
  const auto times_word = [&](int index) {
    const std::uint64_t *const at = two_over_pi + first_bit / 64 + index;
    return u128{digits} * (at[0] << first_bit % 64 | at[1] >> 1 >> (63 - first_bit % 64));
  };
  const u128 last = times_word(2), turns = (times_word(0) << 64) + times_word(1) + (last >> 64);
  const u128 fraction = turns << 2 | static_cast<std::uint64_t>(last) >> 62;

  // From a half on, the fraction counts as negative. Each piece of the fraction fits a double.
  const auto high = static_cast<std::int64_t>(fraction >> 64);
  const auto piece = [&](int shift) {
    return static_cast<double>(static_cast<std::uint64_t>(fraction >> shift) % (1ULL << 43));
  };
  const wide<double> rest =
      wide<double>::sum(static_cast<double>(high >> 22) * 0x1p-42, piece(43) * 0x1p-85) +
      wide<double>{piece(0) * 0x1p-128};
  return {static_cast<unsigned>(turns >> 126) + (high < 0), rest * half_pi<double>};
}

template <class T> inline constexpr T largest_near_angle = is_float<T> ? 0x1p16F : 0x1p30F;

/// `x` is not negative.
template <class T> angle<T> reduce(T x) {
  if (!is_finite(x)) return {0, {not_a_number<T>}};
  if (x > largest_near_angle<T>) {
    const auto [quarters, rest] = reduce_large(x);
    return {quarters, constant<T>(rest)};
  }
  const T n = rint(x * (1 / half_pi<T>.high));
  const wide<T> rest = wide<T>{fma(-n, half_pi<T>.high, x)} - wide<T>::product(n, half_pi<T>.low);
  return {static_cast<unsigned>(n), rest - wide<T>{n * half_pi_tail<T>}};
}

template <class T> T sine(angle<T> of) {
  const auto [r, low] = of.rest;
  const T square = r * r;
  T size = 0;
  if (of.quarters % 2 == 0) {
    constexpr auto term = [](int k) { return -alternating(k) / factorial(2 * k + 3); };
    size = r + fma(r * square, series<4, 8, term>(square), low);
  } else {
    constexpr auto term = [](int k) { return -alternating(k) / factorial(2 * k + 2); };
    size = fma(square, series<5, 9, term>(square), fma(-r, low, T(0))) + 1;
  }
  return of.quarters % 4 < 2 ? size : -size;
}
template <class T> T cosine(angle<T> of) { return sine(angle<T>{of.quarters + 1, of.rest}); }

template <class T> T cos(T x) { return cosine(reduce(abs(x))); }
template <class T> T sin(T x) { return copysign(T(1), x) * sine(reduce(abs(x))); }
template <class T> void sincos(T x, T *sin_x, T *cos_x) {
  const angle<T> size = reduce(abs(x));
  *sin_x = copysign(T(1), x) * sine(size);
  *cos_x = cosine(size);
}
template <class T> T tan(T x) {
  const angle<T> size = reduce(abs(x));
  return copysign(T(1), x) * sine(size) / cosine(size);
}

/// The arctangent of a `t` from 0 to 1. Starts from the nearest quarter, whose arctangent is known.
template <class T> wide<T> arctangent(T t) {
  static constexpr wide<T> of_quarters[] = {
      {0},
      constant<T>({0x1.f5b75f92c80ddp-3, 0x1.8ab6e3cf7afbdp-57}),
      constant<T>({0x1.dac670561bb4fp-2, 0x1.a2b7f222f65e2p-56}),
      constant<T>({0x1.4978fa3269ee1p-1, 0x1.2419a87f2a458p-56}),
      {pi<T>.high / 4, pi<T>.low / 4}};
  const T quarters = rint(4 * t), start = quarters / 4;
  const T z = (t - start) / fma(t, start, T(1));
  const T tail = series<4, 9, [](int k) { return -alternating(k) / (2 * k + 3); }>(z * z);
  return of_quarters[static_cast<int>(quarters)] + wide<T>{z, z * z * z * tail};
}

template <class T> T atan2(T y, T x) {
  if (is_nan(x) || is_nan(y)) return x + y;
  const bool is_steep = abs(y) > abs(x);
  const T slope = y == 0 ? 0 : abs(y) == abs(x) ? 1 : abs((is_steep ? x : y) / (is_steep ? y : x));
  wide<T> size = arctangent(slope);
  if (is_steep) size = half_pi<T> - size;
  if (has_sign(x)) size = pi<T> - size;
  return copysign(size.high, y);
}

template <class T> T atan(T x) { return atan2(x, T(1)); }
template <class T> T asin(T x) { return atan2(x, sqrt(fma(-x, x, T(1)))); }
template <class T> T acos(T x) { return atan2(sqrt(fma(-x, x, T(1))), x); }

} // namespace sheaf::math
