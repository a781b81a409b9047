// The functions of one number that vector math needs, and SYCL lacks. Constants are variables of
// the argument's type, so that -O0 leaves no double in a float kernel.
#pragma once

#include <sycl/sycl.hpp>

#include <complex>

namespace oneapi::mkl::vm::detail {

template <class T> inline constexpr bool is_complex = false;
template <class T> inline constexpr bool is_complex<std::complex<T>> = true;

template <class T> inline constexpr T root_two = T(1.41421356237309504880);
template <class T> inline constexpr T half_root_pi = T(0.88622692545275801365);
template <class T> inline constexpr T degree = T(0.01745329251994329577);
template <class T> inline constexpr T infinity = std::numeric_limits<T>::infinity();
template <class T> inline constexpr T not_a_number = std::numeric_limits<T>::quiet_NaN();

/// The sine of `degrees` plus `quarters` right angles. The reduction is exact.
template <class T> T sine_of_degrees(T degrees, int quarters) {
  if (!sycl::isfinite(degrees)) return not_a_number<T>;
  const T turn = sycl::fmod(degrees, T(360)), nearest = sycl::rint(turn / 90);
  const T rest = (turn - 90 * nearest) * degree<T>;
  const int quadrant = (int(nearest) + quarters) & 3;
  if (rest == 0 && quadrant % 2 == 0) return quarters == 0 ? sycl::copysign(rest, degrees) : T(0);
  const T size = rest == 0 ? T(1) : quadrant & 1 ? sycl::cos(rest) : sycl::sin(rest);
  return quadrant & 2 ? -size : size;
}

/// For |y| up to a half, by Newton's method from the series' first two terms.
template <class T> T central_erfinv(T y) {
  T x = half_root_pi<T> * y;
  x += x * x * x / 3;
  for (std::size_t step = 0; step < sizeof(T) / 4 + 1; ++step)
    x -= (sycl::erf(x) - y) * half_root_pi<T> * sycl::exp(x * x);
  return y == 0 ? y : x;
}

/// For y up to a half, by Newton's method on the logarithm, which is nearly a parabola.
template <class T> T tail_erfcinv(T y) {
  if (!(y > 0)) return y == 0 ? infinity<T> : not_a_number<T>;
  const T depth = -sycl::log(y);
  T x = sycl::sqrt(depth - sycl::log(1 + 3 * depth) / 2 + 1 / (8 + 8 * depth));
  for (std::size_t step = 0; step < sizeof(T) / 4 + 2; ++step)
    if (const T tail = sycl::erfc(x); tail > 0)
      x += sycl::log(tail / y) * half_root_pi<T> * sycl::exp(x * x + sycl::log(tail));
  return x;
}

template <class T> T inverse_erf(T y) {
  const T size = sycl::fabs(y);
  return 2 * size <= 1 ? central_erfinv(y) : sycl::copysign(tail_erfcinv(1 - size), y);
}

template <class T> T inverse_erfc(T y) {
  if (2 * y > 1 && 2 * y < 3) return central_erfinv(1 - y);
  const T size = tail_erfcinv(y > 1 ? 2 - y : y);
  return y > 1 ? -size : size;
}

/// The second term makes up for rounding the argument, which the tail would magnify.
template <class T> T normal_cdf(T a) {
  constexpr long double root_half = 0.707106781186547524400844362104849L;
  constexpr T high = T(root_half), low = T(root_half - high);
  const T x = -a * high, lost = sycl::fma(-a, high, -x) - a * low;
  const T slope = sycl::exp(-x * x) / half_root_pi<T>;
  return (sycl::erfc(x) - (slope > 0 ? lost * slope : 0)) / 2;
}

/// E1, by its series up to 1, and beyond that by its continued fraction.
template <class T> T exponential_integral(T x) {
  constexpr T euler = T(0.57721566490153286061);
  constexpr int series_terms = sizeof(T) == 4 ? 10 : 20, fraction_terms = sizeof(T) == 4 ? 32 : 128;
  T rest = 0;
  if (x <= 1) {
    for (int k = series_terms; k > 0; --k) rest = x / k * (T(1) / k - rest);
    return rest - euler - sycl::log(x);
  }
  for (int k = fraction_terms; k > 0; --k) rest = T(k * k) / (x + T(2 * k + 1) - rest);
  return sycl::exp(-x) / (x + 1 - rest);
}

template <class T> T fractional_part(T a) {
  return sycl::copysign(sycl::isinf(a) ? T(0) : a - sycl::trunc(a), a);
}

template <class T> bool is_pole_of_gamma(T a) { return a <= 0 && a == sycl::trunc(a); }

} // namespace oneapi::mkl::vm::detail
