// The native:: and half_precision:: functions. They carry fast-math flags, which allow a target to
// use its approximate instructions.
#pragma once

#include <sheaf/abi/builtins.hpp>
#include <sycl/detail/builtin_call.hpp>
#include <sycl/detail/composed_math.hpp>

#ifdef __clang__
// -ffp-model=strict turns the first two on, and clang then refuses the third.
#pragma float_control(except, off, push)
#pragma STDC FENV_ACCESS OFF
#pragma float_control(precise, off)
#endif

// The flags belong to the place where a builtin is called, so `libm`'s wrappers would not do.
namespace sycl::detail::approximate {

#define SHEAF_APPROXIMATE(name)                                                                    \
  inline float name(float x) { return __builtin_##name##f(x); }                                    \
  inline double name(double x) { return __builtin_##name(x); }
// clang-format off
#define SHEAF_APPROXIMATED(X)                                                                      \
  X(cos) X(exp) X(exp2) X(exp10) X(log) X(log2) X(log10) X(sin) X(sqrt) X(tan)
// clang-format on
SHEAF_APPROXIMATED(SHEAF_APPROXIMATE)
#undef SHEAF_APPROXIMATE

inline float powr(float x, float y) { return __builtin_powf(x, y); }
inline double powr(double x, double y) { return __builtin_pow(x, y); }
template <class T> T divide(T x, T y) { return x / y; }
template <class T> T recip(T x) { return 1 / x; }
template <class T> T rsqrt(T x) { return 1 / sqrt(x); }

} // namespace sycl::detail::approximate

#ifdef __clang__
#pragma float_control(pop)
#endif

namespace sycl {

namespace native {
#define SHEAF_NATIVE(name) SHEAF_BUILTIN(name, float, 1, detail::approximate::name)
SHEAF_APPROXIMATED(SHEAF_NATIVE)
SHEAF_NATIVE(recip)
SHEAF_NATIVE(rsqrt)
#undef SHEAF_NATIVE
SHEAF_BUILTIN(divide, float, 2, detail::approximate::divide)
SHEAF_BUILTIN(powr, float, 2, detail::approximate::powr)
} // namespace native

// These must be within 8192 ULP. A GPU's approximate sine is not, far from zero or near its roots,
// and neither is its logarithm near 1.
namespace half_precision {
using native::divide;
using native::exp;
using native::exp10;
using native::exp2;
using native::recip;
using native::rsqrt;
using native::sqrt;
SHEAF_BUILTIN(cos, float, 1, detail::libm::cos)
SHEAF_BUILTIN(sin, float, 1, detail::libm::sin)
SHEAF_BUILTIN(tan, float, 1, detail::libm::tan)
SHEAF_BUILTIN(log, float, 1, detail::libm::log)
SHEAF_BUILTIN(log2, float, 1, detail::libm::log2)
SHEAF_BUILTIN(log10, float, 1, detail::libm::log10)
SHEAF_BUILTIN(powr, float, 2, detail::composed::powr)
} // namespace half_precision

} // namespace sycl

#undef SHEAF_APPROXIMATED
