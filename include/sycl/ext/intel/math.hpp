// Intel's counterparts of CUDA's math functions and intrinsics, which migrated code calls.
#pragma once

#include <sycl/builtins.hpp>
#include <sycl/ext/intel/math/imf_fp_conversions.hpp>
#include <sycl/ext/intel/math/imf_integer_utils.hpp>
#include <sycl/ext/intel/math/imf_simd.hpp>

namespace sycl::ext::intel::math {

using sycl::acos;
using sycl::acosh;
using sycl::asin;
using sycl::asinh;
using sycl::atan;
using sycl::atan2;
using sycl::atanh;
using sycl::cbrt;
using sycl::ceil;
using sycl::copysign;
using sycl::cos;
using sycl::cosh;
using sycl::cospi;
using sycl::erf;
using sycl::erfc;
using sycl::exp;
using sycl::exp10;
using sycl::exp2;
using sycl::expm1;
using sycl::fdim;
using sycl::floor;
using sycl::fmod;
using sycl::frexp;
using sycl::hypot;
using sycl::ilogb;
using sycl::isfinite;
using sycl::isinf;
using sycl::isnan;
using sycl::ldexp;
using sycl::lgamma;
using sycl::log;
using sycl::log10;
using sycl::log1p;
using sycl::log2;
using sycl::logb;
using sycl::modf;
using sycl::nextafter;
using sycl::pow;
using sycl::remainder;
using sycl::remquo;
using sycl::rint;
using sycl::round;
using sycl::rsqrt;
using sycl::signbit;
using sycl::sin;
using sycl::sinh;
using sycl::sinpi;
using sycl::sqrt;
using sycl::tan;
using sycl::tanh;
using sycl::tgamma;
using sycl::trunc;

template <class T> T inv(T x) { return T(1) / x; }
template <class T> T rcbrt(T x) { return T(1) / sycl::cbrt(x); }
template <class T> T powi(T x, int n) { return sycl::pown(x, n); }
template <class T> T scalbn(T x, int n) { return sycl::ldexp(x, n); }
/// A NaN becomes zero.
template <class T> T saturate(T x) { return sycl::fmin(sycl::fmax(x, T(0)), T(1)); }
template <class T> void sincos(T x, T *sine, T *cosine) {
  *sine = sycl::sin(x);
  *cosine = sycl::cos(x);
}
template <class T> void sincospi(T x, T *sine, T *cosine) {
  *sine = sycl::sinpi(x);
  *cosine = sycl::cospi(x);
}

template <class T> T norm3d(T x, T y, T z) { return sycl::hypot(sycl::hypot(x, y), z); }
template <class T> T norm4d(T x, T y, T z, T w) {
  return sycl::hypot(sycl::hypot(x, y), sycl::hypot(z, w));
}
template <class T> T norm(int count, const T *values) {
  T length = 0;
  for (int i = 0; i < count; ++i) length = sycl::hypot(length, values[i]);
  return length;
}
template <class T> T rhypot(T x, T y) { return T(1) / sycl::hypot(x, y); }
template <class T> T rnorm3d(T x, T y, T z) { return T(1) / math::norm3d(x, y, z); }
template <class T> T rnorm4d(T x, T y, T z, T w) { return T(1) / math::norm4d(x, y, z, w); }
template <class T> T rnorm(int count, const T *values) { return T(1) / math::norm(count, values); }

} // namespace sycl::ext::intel::math
