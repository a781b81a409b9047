// SYCL's math functions keep their limits on the host too, and these of MinGW's do not. Its sine of
// a large angle has no right digit, and its `tgammaf` of a large number never returns.
#include "devicelib/math/bessel.hpp"
#include "devicelib/math/error_function.hpp"
#include "devicelib/math/gamma.hpp"

#include <cerrno>

extern "C" int signgam;

namespace {

template <class T> T noting_errors(T argument, T result) {
  if (__builtin_isnan(result) && !__builtin_isnan(argument)) errno = EDOM;
  if (__builtin_isinf(result) && __builtin_isfinite(argument)) errno = ERANGE;
  return result;
}

template <class T> T log_gamma(T x) {
  signgam = __builtin_signbit(x) && (x == 0 || sheaf::math::is_odd(__builtin_floor(x))) ? -1 : 1;
  return noting_errors<T>(x, sheaf::math::lgamma(x));
}

} // namespace

#define SHEAF_REPLACE(symbol, name, real)                                                          \
  real symbol(real x) { return noting_errors<real>(x, sheaf::math::name(x)); }
#define SHEAF_REPLACE_BOTH(name)                                                                   \
  SHEAF_REPLACE(name##f, name, float) SHEAF_REPLACE(name, name, double)

extern "C" {
// As builtins, a pair of these would become a call of `sincosl`.
long double sinl(long double), cosl(long double);

SHEAF_REPLACE_BOTH(sin)
SHEAF_REPLACE_BOTH(cos)
SHEAF_REPLACE_BOTH(tan)
SHEAF_REPLACE_BOTH(acosh)
SHEAF_REPLACE_BOTH(tgamma)
SHEAF_REPLACE(erfcf, erfc, float)
float lgammaf(float x) { return log_gamma(x); }
double lgamma(double x) { return log_gamma(x); }
double pow(double x, double y) {
  const double both = __builtin_isnan(y) ? y : __builtin_fmax(__builtin_fabs(x), __builtin_fabs(y));
  return noting_errors(__builtin_isnan(x) ? x : both, sheaf::math::pow(x, y));
}
void sincosf(float x, float *sine, float *cosine) { sheaf::math::sincos(x, sine, cosine); }
void sincos(double x, double *sine, double *cosine) { sheaf::math::sincos(x, sine, cosine); }

// MinGW has these in the same objects as some of those above, which must not be linked too.
SHEAF_REPLACE(erff, erf, float)
void sincosl(long double x, long double *sine, long double *cosine) {
  *sine = sinl(x);
  *cosine = cosl(x);
}
}
