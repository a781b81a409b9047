// What std::complex needs: the compiler's helpers for * and /, and C's complex functions, which
// libstdc++ calls. The helpers treat infinities as annex G of the C standard asks. The functions
// use the textbook identities, arranged to avoid overflow and cancellation for finite arguments.

#include <cmath>
#include <limits>

template <class T> struct number {
  T re, im;
};

namespace {

template <class T> constexpr T infinity = std::numeric_limits<T>::infinity();

template <class T> bool is_infinite(number<T> z) { return std::isinf(z.re) || std::isinf(z.im); }
template <class T> bool is_finite(number<T> z) {
  return std::isfinite(z.re) && std::isfinite(z.im);
}
template <class T> bool is_lost(number<T> z) { return std::isnan(z.re) && std::isnan(z.im); }

/// Which way an infinite number points. In a finite number, only the parts that are NaN change.
template <class T> number<T> direction(number<T> z) {
  const auto part = [&](T x) {
    return is_infinite(z) || std::isnan(x) ? std::copysign(T(std::isinf(x)), x) : x;
  };
  return {part(z.re), part(z.im)};
}

template <class T> number<T> times(number<T> x, number<T> y) {
  return {x.re * y.re - x.im * y.im, x.re * y.im + x.im * y.re};
}

template <class T> number<T> scaled(number<T> z, T factor) {
  return {z.re * factor, z.im * factor};
}
template <class T> number<T> times_i(number<T> z) { return {-z.im, z.re}; }
template <class T> number<T> over_i(number<T> z) { return {z.im, -z.re}; }
template <class T> number<T> conjugate(number<T> z) { return {z.re, -z.im}; }

template <class T> T largest_part(number<T> z) {
  return std::fmax(std::fabs(z.re), std::fabs(z.im));
}

template <class T> number<T> multiply(number<T> x, number<T> y) {
  const number<T> product = times(x, y);
  if (!is_lost(product)) return product;
  // Without a branch, which the optimiser would merge with the caller's test of every product.
  const T size = std::isinf(std::fmax(largest_part(x), largest_part(y))) ? infinity<T> : product.re;
  return scaled(times(direction(x), direction(y)), size);
}

/// Smith's method, which never squares the divisor.
template <class T> number<T> divide(number<T> x, number<T> y) {
  const bool is_flat = std::fabs(y.re) >= std::fabs(y.im);
  const number<T> top = is_flat ? x : over_i(x), bottom = is_flat ? y : over_i(y);
  const T slope = bottom.im / bottom.re, size = bottom.re + bottom.im * slope;
  const number<T> quotient{(top.re + top.im * slope) / size, (top.im - top.re * slope) / size};
  if (!is_lost(quotient)) return quotient;
  if (y.re == 0 && y.im == 0) return scaled(x, std::copysign(infinity<T>, y.re));
  if (is_infinite(x) && is_finite(y)) return scaled(times(direction(x), conjugate(y)), infinity<T>);
  if (is_finite(x) && is_infinite(y)) return scaled(times(x, conjugate(direction(y))), T(0));
  return quotient;
}

template <class T> T abs(number<T> z) { return std::hypot(z.re, z.im); }
template <class T> T arg(number<T> z) { return std::atan2(z.im, z.re); }

template <class T> number<T> proj(number<T> z) {
  return is_infinite(z) ? number<T>{infinity<T>, std::copysign(T(0), z.im)} : z;
}

template <class T> number<T> exp(number<T> z) {
  const T size = std::exp(z.re);
  return {size * std::cos(z.im), z.im == 0 ? z.im : size * std::sin(z.im)};
}

template <class T> number<T> log(number<T> z) {
  const T large = largest_part(z);
  const T small = std::fmin(std::fabs(z.re), std::fabs(z.im));
  const bool is_near_one = large > T(0.5) && large < 2 && is_finite(z);
  return {is_near_one ? std::log1p(std::fma(small, small, (large - 1) * (large + 1))) / 2
                      : std::log(abs(z)),
          arg(z)};
}

template <class T> number<T> sqrt(number<T> z) {
  if (std::isinf(z.im)) return {infinity<T>, z.im};
  if (z.re == 0 && z.im == 0) return {0, z.im};
  // Scaled by an even power of two, so that the sum neither overflows nor loses digits.
  const T root_scale = std::fabs(z.re) + std::fabs(z.im) > 1 ? T(0.5) : T(0x1p30);
  const number<T> safe = scaled(z, root_scale * root_scale);
  const T large = std::sqrt((std::fabs(safe.re) + abs(safe)) / 2) / root_scale;
  const T small = std::fabs(z.im) / (2 * large);
  return {z.re >= 0 ? large : small, std::copysign(z.re >= 0 ? small : large, z.im)};
}

template <class T> number<T> pow(number<T> x, number<T> y) {
  if (y.re == 0 && y.im == 0) return {1, 0};
  if (x.re == 0 && x.im == 0 && y.re > 0) return {0, 0};
  return exp(multiply(y, log(x)));
}

template <class T> number<T> sinh(number<T> z) {
  return {std::sinh(z.re) * std::cos(z.im), z.im == 0 ? z.im : std::cosh(z.re) * std::sin(z.im)};
}

template <class T> number<T> cosh(number<T> z) {
  return {std::cosh(z.re) * std::cos(z.im),
          z.im == 0 ? std::copysign(T(0), z.re) * z.im : std::sinh(z.re) * std::sin(z.im)};
}

template <class T> number<T> tanh(number<T> z) {
  const T sine = std::sin(z.im), cosine = std::cos(z.im);
  if (std::fabs(z.re) > 20)
    return {std::copysign(T(1), z.re), 4 * sine * cosine * std::exp(-2 * std::fabs(z.re))};
  const T growth = std::sinh(z.re), size = growth * growth + cosine * cosine;
  return {growth * std::cosh(z.re) / size, sine * cosine / size};
}

template <class T> number<T> sin(number<T> z) { return over_i(sinh(times_i(z))); }
template <class T> number<T> cos(number<T> z) { return cosh(times_i(z)); }
template <class T> number<T> tan(number<T> z) { return over_i(tanh(times_i(z))); }

// The inverses follow Kahan, whose products of square roots get every branch cut right.
template <class T> number<T> asin(number<T> z) {
  const number<T> below = sqrt<T>({1 - z.re, -z.im}), above = sqrt<T>({1 + z.re, z.im});
  return {std::atan2(z.re, times(below, above).re), std::asinh(times(conjugate(below), above).im)};
}

template <class T> number<T> acos(number<T> z) {
  const number<T> below = sqrt<T>({1 - z.re, -z.im}), above = sqrt<T>({1 + z.re, z.im});
  return {2 * std::atan2(below.re, above.re), std::asinh(times(conjugate(above), below).im)};
}

template <class T> number<T> acosh(number<T> z) {
  const number<T> below = sqrt<T>({z.re - 1, z.im}), above = sqrt<T>({z.re + 1, z.im});
  return {std::asinh(times(conjugate(below), above).re), 2 * std::atan2(below.im, above.re)};
}

template <class T> number<T> atanh(number<T> z) {
  const T x = std::fabs(z.re), distance = std::hypot(1 - x, z.im);
  return {std::copysign(std::log1p(4 * (x / distance) / distance) / 4, z.re),
          std::atan2(2 * z.im, (1 - x) * (1 + x) - z.im * z.im) / 2};
}

template <class T> number<T> asinh(number<T> z) { return over_i(asin(times_i(z))); }
template <class T> number<T> atan(number<T> z) { return over_i(atanh(times_i(z))); }

// Calling conventions tell C's complex types from structs.
#pragma clang diagnostic ignored "-Wc99-extensions"
number<float> from_c(_Complex float z) { return {__real__ z, __imag__ z}; }
number<double> from_c(_Complex double z) { return {__real__ z, __imag__ z}; }
_Complex float to_c(number<float> z) { return {z.re, z.im}; }
_Complex double to_c(number<double> z) { return {z.re, z.im}; }
template <class T> T to_c(T real) { return real; }

} // namespace

#define SHEAF_COMPLEX_HELPER(symbol, function, T)                                                  \
  extern "C" _Complex T symbol(T a, T b, T c, T d) { return to_c(function<T>({a, b}, {c, d})); }
#define SHEAF_COMPLEX_FUNCTION(name)                                                               \
  extern "C" auto c##name##f(_Complex float z) { return to_c(name(from_c(z))); }                   \
  extern "C" auto c##name(_Complex double z) { return to_c(name(from_c(z))); }

SHEAF_COMPLEX_HELPER(__mulsc3, multiply, float)
SHEAF_COMPLEX_HELPER(__muldc3, multiply, double)
SHEAF_COMPLEX_HELPER(__divsc3, divide, float)
SHEAF_COMPLEX_HELPER(__divdc3, divide, double)

SHEAF_COMPLEX_FUNCTION(abs)
SHEAF_COMPLEX_FUNCTION(arg)
SHEAF_COMPLEX_FUNCTION(proj)
SHEAF_COMPLEX_FUNCTION(exp)
SHEAF_COMPLEX_FUNCTION(log)
SHEAF_COMPLEX_FUNCTION(sqrt)
SHEAF_COMPLEX_FUNCTION(sin)
SHEAF_COMPLEX_FUNCTION(cos)
SHEAF_COMPLEX_FUNCTION(tan)
SHEAF_COMPLEX_FUNCTION(sinh)
SHEAF_COMPLEX_FUNCTION(cosh)
SHEAF_COMPLEX_FUNCTION(tanh)
SHEAF_COMPLEX_FUNCTION(asin)
SHEAF_COMPLEX_FUNCTION(acos)
SHEAF_COMPLEX_FUNCTION(atan)
SHEAF_COMPLEX_FUNCTION(asinh)
SHEAF_COMPLEX_FUNCTION(acosh)
SHEAF_COMPLEX_FUNCTION(atanh)

extern "C" auto cpowf(_Complex float x, _Complex float y) {
  return to_c(pow(from_c(x), from_c(y)));
}
extern "C" auto cpow(_Complex double x, _Complex double y) {
  return to_c(pow(from_c(x), from_c(y)));
}
