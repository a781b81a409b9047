// The common functions, and those that take both integers and floating point.
#pragma once

#include <sycl/detail/builtin_call.hpp>
#include <sycl/detail/composed_math.hpp>

namespace sycl {
namespace detail::common {

template <class T> T max(T x, T y) { return x < y ? y : x; }
template <class T> T min(T x, T y) { return y < x ? y : x; }

template <class T> T abs(T x) {
  if constexpr (std::is_floating_point_v<T>)
    return libm::fabs(x);
  else
    return x > T(0) ? x : static_cast<T>(0U - static_cast<bits_of<T>>(x));
}

template <class T> T clamp(T x, T low, T high) {
  if constexpr (std::is_floating_point_v<T>)
    return libm::fmin(libm::fmax(x, low), high);
  else
    return min(max(x, low), high);
}

template <class T> T degrees(T angle) {
  constexpr T per_radian = static_cast<T>(180 / composed::pi);
  return angle * per_radian;
}
template <class T> T radians(T angle) {
  constexpr T per_degree = static_cast<T>(composed::pi / 180);
  return angle * per_degree;
}

template <class T> T mix(T x, T y, T a) { return x + (y - x) * a; }
template <class T> T step(T edge, T x) { return x < edge ? 0 : 1; }
template <class T> T smoothstep(T edge0, T edge1, T x) {
  const T t = clamp((x - edge0) / (edge1 - edge0), T(0), T(1));
  return t * t * (3 - 2 * t);
}
template <class T> T sign(T x) {
  if (x == 0) return x;
  return __builtin_isnan(x) ? T(0) : libm::copysign(T(1), x);
}

} // namespace detail::common

#define SHEAF_COMMON(name, kind, arity) SHEAF_BUILTIN(name, kind, arity, detail::common::name)
SHEAF_COMMON(abs, number, 1)
SHEAF_COMMON(max, number, 2)
SHEAF_COMMON(min, number, 2)
SHEAF_COMMON(clamp, number, 3)
SHEAF_COMMON(degrees, float, 1)
SHEAF_COMMON(radians, float, 1)
SHEAF_COMMON(mix, float, 3)
SHEAF_COMMON(step, float, 2)
SHEAF_COMMON(sign, float, 1)
#undef SHEAF_COMMON
// Its definition rounds at each step.
SHEAF_BUILTIN_IN(element_t, smoothstep, float, 3, detail::common::smoothstep)

// With scalar edges, the one template argument that SYCL lets a call name is the last one's type.
template <class X> detail::float_call<1, X> step(typename X::value_type edge, X x) {
  using V = detail::float_call<1, X>;
  return sycl::step(V(edge), V(x));
}
template <class X>
detail::float_call<1, X> smoothstep(typename X::value_type edge0, typename X::value_type edge1,
                                    X x) {
  using V = detail::float_call<1, X>;
  return sycl::smoothstep(V(edge0), V(edge1), V(x));
}

} // namespace sycl
