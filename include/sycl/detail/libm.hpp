// The C library's math, overloaded for float and double. These are the compiler's builtins, which
// become libmvec or libdevice calls in kernels and need no <cmath>.
#pragma once

#include <sycl/detail/old_clang.hpp>

namespace sycl::detail::libm {

// clang-format off
#define SHEAF_LIBM_UNARY(X)                                                                        \
  X(acos) X(acosh) X(asin) X(asinh) X(atan) X(atanh) X(ceil) X(cos) X(cosh) X(erf) X(erfc) \
  X(exp) X(exp2) X(exp10) X(expm1) X(fabs) X(floor) X(lgamma) X(log) X(log2) X(log10) X(log1p)     \
  X(logb) X(rint) X(round) X(sin) X(sinh) X(sqrt) X(tan) X(tanh) X(tgamma) X(trunc)
#define SHEAF_LIBM_BINARY(X)                                                                       \
  X(atan2) X(copysign) X(fmax) X(fmin) X(fmod) X(hypot) X(pow) X(remainder)
// clang-format on

#define SHEAF_UNARY(name)                                                                          \
  inline float name(float x) { return __builtin_##name##f(x); }                                    \
  inline double name(double x) { return __builtin_##name(x); }
#define SHEAF_BINARY(name)                                                                         \
  inline float name(float x, float y) { return __builtin_##name##f(x, y); }                        \
  inline double name(double x, double y) { return __builtin_##name(x, y); }
SHEAF_LIBM_UNARY(SHEAF_UNARY)
SHEAF_UNARY(cbrt)
SHEAF_LIBM_BINARY(SHEAF_BINARY)
#undef SHEAF_BINARY
#undef SHEAF_UNARY

inline float fma(float a, float b, float c) { return __builtin_fmaf(a, b, c); }
inline double fma(double a, double b, double c) { return __builtin_fma(a, b, c); }
inline float ldexp(float x, int exponent) { return __builtin_ldexpf(x, exponent); }
inline double ldexp(double x, int exponent) { return __builtin_ldexp(x, exponent); }
inline float frexp(float x, int *exponent) { return __builtin_frexpf(x, exponent); }
inline double frexp(double x, int *exponent) { return __builtin_frexp(x, exponent); }
inline int ilogb(float x) { return __builtin_ilogbf(x); }
inline int ilogb(double x) { return __builtin_ilogb(x); }

} // namespace sycl::detail::libm
