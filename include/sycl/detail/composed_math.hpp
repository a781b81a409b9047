// The scalar math functions that the C library lacks, or defines otherwise than SYCL does.
// `T` is float or double unless a comment says otherwise. Special values follow OpenCL.
#pragma once

#include <sheaf/abi/builtins.hpp>
#include <sycl/detail/convert.hpp>
#include <sycl/detail/libm.hpp>

namespace sycl::detail::composed {

inline constexpr long double pi = 3.14159265358979323846264338327950288L;
template <class T> inline constexpr T pi_v = static_cast<T>(pi);
template <class T> inline constexpr T nan_v = std::numeric_limits<T>::quiet_NaN();

template <class T> T acospi(T x) { return libm::acos(x) / pi_v<T>; }
template <class T> T asinpi(T x) { return libm::asin(x) / pi_v<T>; }
template <class T> T atanpi(T x) { return libm::atan(x) / pi_v<T>; }
template <class T> T atan2pi(T y, T x) { return libm::atan2(y, x) / pi_v<T>; }

/// glibc's root of a double may be off by 3 ULP, where SYCL allows 2. One Newton step mends it.
template <class T> T cbrt(T x) {
  const T root = libm::cbrt(x);
  if (sizeof(T) == 4 || x == 0 || __builtin_isinf(x)) return root;
  return root + (x / (root * root) - root) / 3;
}

/// The coefficient of r^power in the series of sin(pi r) or cos(pi r).
constexpr long double taylor_coefficient(int power) {
  if (power < 2) return power == 0 ? 1 : pi;
  return taylor_coefficient(power - 2) * -pi * pi / (power * (power - 1));
}

/// That series from `Power` on, divided by r^Power. It is exact to rounding for |r| <= 1/4.
template <int Power, class T> T taylor_tail(T r_squared) {
  constexpr T coefficient = static_cast<T>(taylor_coefficient(Power));
  if constexpr (Power >= (sizeof(T) == 4 ? 9 : 16))
    return coefficient;
  else
    return taylor_tail<Power + 2>(r_squared) * r_squared + coefficient;
}

/// sin(pi |x| + quarter_turns pi / 2), with +0 at its zeros. The argument is reduced exactly.
template <class T> T sine_of_half_turns(T x, T quarter_turns) {
  const T magnitude = libm::fabs(x);
  const T in_period = magnitude - 2 * libm::floor(magnitude / 2);
  const T nearest = libm::rint(2 * in_period);
  const T r = in_period - nearest / 2;
  const T quadrant = nearest + quarter_turns;
  const bool is_odd = quadrant == 1 || quadrant == 3 || quadrant == 5;
  const T value = is_odd ? taylor_tail<0>(r * r) : r * taylor_tail<1>(r * r);
  return quadrant == 2 || quadrant == 3 ? 0 - value : value;
}

template <class T> T sinpi(T x) { return libm::copysign(T(1), x) * sine_of_half_turns(x, T(0)); }
template <class T> T cospi(T x) { return sine_of_half_turns(x, T(1)); }
template <class T> T tanpi(T x) { return sinpi(x) / cospi(x); }

template <class T> T fdim(T x, T y) { return x <= y ? T(0) : x - y; }
template <class T> T mad(T a, T b, T c) { return a * b + c; }

template <class T> T maxmag(T x, T y) {
  if (libm::fabs(x) > libm::fabs(y)) return x;
  return libm::fabs(y) > libm::fabs(x) ? y : libm::fmax(x, y);
}
template <class T> T minmag(T x, T y) {
  if (libm::fabs(x) < libm::fabs(y)) return x;
  return libm::fabs(y) < libm::fabs(x) ? y : libm::fmin(x, y);
}

inline float rsqrt(float x) {
  return sheaf::on_device() ? __sheaf_rsqrt_f32(x) : 1 / libm::sqrt(x);
}
inline double rsqrt(double x) {
  return sheaf::on_device() ? __sheaf_rsqrt_f64(x) : 1 / libm::sqrt(x);
}

template <class T> T pown(T x, int n) {
  // The roundings of a longer product would add up to more than half of SYCL's limit.
  if (n >= -4 && n <= 8) {
    const T base = n < 0 ? 1 / x : x, square = base * base, fourth = square * square;
    const int count = n < 0 ? -n : n;
    const T low = (count & 1 ? base : T(1)) * (count & 2 ? square : T(1));
    return (count == 8 ? fourth : low) * (count >= 4 ? fourth : T(1));
  }
  constexpr int exact_in_float = 1 << 24;
  if (sizeof(T) == 8 || (n >= -exact_in_float && n <= exact_in_float)) return libm::pow(x, T(n));
  const int low = n % 256;
  return libm::pow(x, T(n - low)) * libm::pow(x, T(low));
}

template <class T> T powr(T x, T y) {
  const bool is_undefined = !(x >= 0) || __builtin_isnan(y) || (x == 1 && __builtin_isinf(y)) ||
                            (y == 0 && (x == 0 || __builtin_isinf(x)));
  const T power = libm::pow(libm::fabs(x), y);
  return is_undefined ? nan_v<T> : power;
}

template <class T> T rootn(T x, int n) {
  const bool is_odd = n % 2 != 0;
  const T exponent = 1 / T(n);
  T root = libm::pow(libm::fabs(x), exponent);
  // Rounding the exponent costs hundreds of ULP when x is large. One term of the series undoes it.
  const T lost = libm::fma(-exponent, T(n), T(1)) * exponent;
  const T correction = root * (lost * libm::log(libm::fabs(x)));
  if (__builtin_isfinite(correction)) root += correction;
  if (n == 0 || (x < 0 && !is_odd)) return nan_v<T>;
  return is_odd ? libm::copysign(root, x) : root;
}

/// The sign of tgamma(x), or 0 at its poles.
template <class T> int gamma_sign(T x) {
  const T whole = libm::floor(x);
  if (!(x <= 0)) return 1;
  if (x == whole) return 0;
  return whole == 2 * libm::floor(whole / 2) ? 1 : -1;
}

/// The low seven bits of the quotient that `remainder` rounds to. C promises only three.
template <class T> int quotient_bits(T x, T y) {
  const T divisor = libm::fabs(y);
  const T dividend = libm::fmod(libm::fabs(x), 128 * divisor);
  const T quotient = libm::rint(dividend / divisor - libm::remainder(dividend, divisor) / divisor);
  const int bits = __builtin_isnan(quotient) ? 0 : static_cast<int>(quotient) % 128;
  return (x < 0) == (y < 0) ? bits : -bits;
}

template <class T> T modf_fraction(T x) {
  return libm::copysign(__builtin_isinf(x) ? T(0) : x - libm::trunc(x), x);
}

// The rest depend on the format, so they take half as well.

template <class T> T fract(T x) {
  const auto wide = x + 0.0F;
  if (x == 0 || __builtin_isnan(wide)) return x;
  if (__builtin_isinf(wide)) return static_cast<T>(x < 0 ? -0.0F : 0.0F);
  const auto fraction = static_cast<T>(wide - libm::floor(wide));
  return fraction < 1 ? fraction : T(1) - std::numeric_limits<T>::epsilon() / 2;
}

template <class T> T nextafter(T x, T y) {
  if (x < y || x > y) return next_float(x, x < y);
  return x == y ? y : x + y;
}

template <class T> T fma(T a, T b, T c) { return libm::fma(a, b, c); }
inline half fma(half a, half b, half c) {
#if defined(__clang__) && defined(__FLT16_MAX__)
  return __builtin_fmaf16(sycl::bit_cast<_Float16>(a), sycl::bit_cast<_Float16>(b),
                          sycl::bit_cast<_Float16>(c));
#else
  return static_cast<double>(a) * b + c;
#endif
}

template <class Code> auto nan(Code code) {
  using T = std::conditional_t<sizeof(Code) == 2, half,
                               std::conditional_t<sizeof(Code) == 4, float, double>>;
  constexpr bits_of<T> quiet = bits_of<T>(1) << (std::numeric_limits<T>::digits - 2);
  constexpr bits_of<T> exponent_and_quiet = (bits_of<T>(-1) >> 1) & ~(quiet - 1);
  return sycl::bit_cast<T>(static_cast<bits_of<T>>(exponent_and_quiet | (code & (quiet - 1))));
}

} // namespace sycl::detail::composed
