// The geometric functions. All but the fast_ ones hold up where a square overflows or underflows.
#pragma once

#include <sycl/builtins/native_math.hpp>

namespace sycl {
namespace detail::geometric {

/// `V` in the type that its functions are computed in.
template <class V> using wide_t = with_element_t<V, computed_t<V>>;

template <class V, class A> wide_t<V> widen(const A &argument) {
  return generate<wide_t<V>>([&](int i) { return argument_at<computed_t<V>>(argument, i); });
}
template <class V, class Wide> V narrow(const Wide &p) {
  return generate<V>([&](int i) { return element_at(p, i); });
}

template <class V> element_t<V> dot(const V &p, const V &q) {
  element_t<V> sum = element_at(p, 0) * element_at(q, 0);
  for_each_index<shape<V>::size - 1>(
      [&](int i) { sum += element_at(p, i + 1) * element_at(q, i + 1); });
  return sum;
}

template <class V> V cross(const V &p, const V &q) {
  return generate<V>([&](int i) {
    const int j = (i + 1) % 3;
    const int k = (i + 2) % 3;
    // Apart, so that they are not fused and parallel vectors give exactly zero.
    const auto forward = p[j] * q[k];
    const auto backward = p[k] * q[j];
    return i == 3 ? 0 : forward - backward;
  });
}

/// Whether a sum of squares has lost nothing to overflow or underflow.
template <class T> bool is_accurate(T sum) {
  using limits = std::numeric_limits<T>;
  return sum >= limits::min() / limits::epsilon() && sum <= limits::max();
}

/// A power of two that brings a vector whose sum of squares is not accurate into range.
inline float rescue_factor(float sum) { return sum > 1 ? 0x1p-66F : 0x1p100F; }
inline double rescue_factor(double sum) { return sum > 1 ? 0x1p-600 : 0x1p600; }

template <class V> element_t<V> length(const V &p) {
  const auto sum = geometric::dot(p, p);
  if (is_accurate(sum)) return libm::sqrt(sum);
  const auto factor = rescue_factor(sum);
  return libm::sqrt(geometric::dot<V>(p * factor, p * factor)) / factor;
}

template <class V> V normalize(V p) {
  using T = element_t<V>;
  T sum = geometric::dot(p, p);
  if (!is_accurate(sum)) {
    p = p * rescue_factor(sum);
    // Infinite elements share the direction equally, and the others have none.
    if (__builtin_isinf(geometric::dot(p, p))) {
      p = generate<V>([&](int i) {
        const T x = element_at(p, i);
        return libm::copysign(T(__builtin_isinf(x) ? 1 : 0), x);
      });
    }
    sum = geometric::dot(p, p);
    if (sum == 0) return p;
  }
  return p * composed::rsqrt(sum);
}

template <class V> element_t<V> fast_length(const V &p) {
  return approximate::sqrt(geometric::dot(p, p));
}
template <class V> V fast_normalize(const V &p) {
  const auto sum = geometric::dot(p, p);
  return sum == 0 ? p : V(p * composed::rsqrt(sum));
}

template <class V> element_t<V> distance(const V &p, const V &q) {
  return geometric::length<V>(p - q);
}
template <class V> element_t<V> fast_distance(const V &p, const V &q) {
  return geometric::fast_length<V>(p - q);
}

template <class V>
using point_in_space = std::enable_if_t<shape<V>::size == 3 || shape<V>::size == 4, V>;

} // namespace detail::geometric

#define SHEAF_GEOMETRIC(name, arity, Result)                                                       \
  template <class... A> Result<detail::float_call<arity, A...>> name(A... points) {                \
    using V = detail::float_call<arity, A...>;                                                     \
    return detail::geometric::narrow<Result<V>>(                                                   \
        detail::geometric::name(detail::geometric::widen<V>(points)...));                          \
  }
SHEAF_GEOMETRIC(cross, 2, detail::geometric::point_in_space)
SHEAF_GEOMETRIC(dot, 2, detail::element_t)
SHEAF_GEOMETRIC(length, 1, detail::element_t)
SHEAF_GEOMETRIC(distance, 2, detail::element_t)
SHEAF_GEOMETRIC(normalize, 1, detail::value_t)
SHEAF_GEOMETRIC(fast_length, 1, detail::element_t)
SHEAF_GEOMETRIC(fast_distance, 2, detail::element_t)
SHEAF_GEOMETRIC(fast_normalize, 1, detail::value_t)
#undef SHEAF_GEOMETRIC

} // namespace sycl
