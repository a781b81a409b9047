// Defines C's math functions, each under the symbol that the includer's SHEAF_NAME gives it.
#pragma once

#include "devicelib/math/bessel.hpp"
#include "devicelib/math/error_function.hpp"
#include "devicelib/math/gamma.hpp"

/// `parameters` and `result` name the function's floating-point type as `real`.
#define SHEAF_DEFINE(name, result, parameters, call)                                               \
  namespace in_float {                                                                             \
  using real = float;                                                                              \
  extern "C" result SHEAF_NAME(name##f) parameters {                                               \
    return static_cast<result>(sheaf::math::call);                                                 \
  }                                                                                                \
  }                                                                                                \
  namespace in_double {                                                                            \
  using real = double;                                                                             \
  extern "C" result SHEAF_NAME(name) parameters { return sheaf::math::call; }                      \
  }
#define SHEAF_UNARY(name) SHEAF_DEFINE(name, real, (real x), name(x))
#define SHEAF_BINARY(name) SHEAF_DEFINE(name, real, (real x, real y), name(x, y))

// clang-format off
SHEAF_UNARY(acos)  SHEAF_UNARY(acosh) SHEAF_UNARY(asin)  SHEAF_UNARY(asinh)  SHEAF_UNARY(atan)
SHEAF_UNARY(atanh) SHEAF_UNARY(cbrt)  SHEAF_UNARY(cos)   SHEAF_UNARY(cosh)   SHEAF_UNARY(erf)
SHEAF_UNARY(erfc)  SHEAF_UNARY(exp)   SHEAF_UNARY(exp10) SHEAF_UNARY(exp2)   SHEAF_UNARY(expm1)
SHEAF_UNARY(log)   SHEAF_UNARY(log10) SHEAF_UNARY(log1p) SHEAF_UNARY(log2)   SHEAF_UNARY(logb)
SHEAF_UNARY(sin)   SHEAF_UNARY(sinh)  SHEAF_UNARY(tan)   SHEAF_UNARY(tanh)   SHEAF_UNARY(lgamma)
SHEAF_UNARY(tgamma)
SHEAF_BINARY(atan2) SHEAF_BINARY(fdim)      SHEAF_BINARY(fmod) SHEAF_BINARY(hypot)
SHEAF_BINARY(pow)   SHEAF_BINARY(nextafter) SHEAF_BINARY(remainder)

SHEAF_DEFINE(frexp, real, (real x, int *exponent), frexp(x, exponent))
SHEAF_DEFINE(ilogb, int, (real x), ilogb(x))
SHEAF_DEFINE(ldexp, real, (real x, int n), ldexp(x, n))
SHEAF_DEFINE(scalbn, real, (real x, int n), ldexp(x, n))
SHEAF_DEFINE(powi, real, (real x, int n), powi(x, n))
SHEAF_DEFINE(modf, real, (real x, real *whole), modf(x, whole))
SHEAF_DEFINE(remquo, real, (real x, real y, int *quotient), remquo(x, y, quotient))
SHEAF_DEFINE(sincos, void, (real x, real *sine, real *cosine), sincos(x, sine, cosine))
SHEAF_DEFINE(j0, real, (real x), jn(0, x))
SHEAF_DEFINE(j1, real, (real x), jn(1, x))
SHEAF_DEFINE(jn, real, (int n, real x), jn(n, x))
SHEAF_DEFINE(y0, real, (real x), yn(0, x))
SHEAF_DEFINE(y1, real, (real x), yn(1, x))
SHEAF_DEFINE(yn, real, (int n, real x), yn(n, x))
    // clang-format on
