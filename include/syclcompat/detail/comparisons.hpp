// Comparisons that say what a NaN does: it makes the plain ones false, and the unordered ones true.
// A pair is a `vec` or an `marray` of two elements.
#pragma once

#include <sycl/builtins.hpp>
#include <syclcompat/traits.hpp>

#include <functional>

namespace syclcompat {
namespace detail {

template <class T> bool is_nan(T value) {
  if constexpr (is_floating_point_v<T>)
    return sycl::isnan(value);
  else
    return false;
}

template <class T, class Result> using if_pair = std::enable_if_t<T::size() == 2, Result>;
template <class T, class Result>
using if_scalar = std::enable_if_t<!sycl::detail::is_vector_v<T>, Result>;

} // namespace detail

template <class T, class Relation> detail::if_scalar<T, bool> compare(T a, T b, Relation holds) {
  return !detail::is_nan(a) && !detail::is_nan(b) && holds(a, b);
}
template <class T, class Relation>
detail::if_scalar<T, bool> unordered_compare(T a, T b, Relation holds) {
  return detail::is_nan(a) || detail::is_nan(b) || holds(a, b);
}

// For pairs: 1 or 0 for each element, whether both hold, or 16 bits for each element.
#define SHEAF_PAIR_COMPARISONS(name)                                                               \
  template <class T, class Relation> detail::if_pair<T, T> name(T a, T b, Relation holds) {        \
    return sycl::detail::generate<T>([&](int i) { return syclcompat::name(a[i], b[i], holds); });  \
  }                                                                                                \
  template <class T, class Relation>                                                               \
  detail::if_pair<T, bool> name##_both(T a, T b, Relation holds) {                                 \
    return syclcompat::name(a[0], b[0], holds) && syclcompat::name(a[1], b[1], holds);             \
  }                                                                                                \
  template <class T, class Relation>                                                               \
  detail::if_pair<T, unsigned int> name##_mask(T a, T b, Relation holds) {                         \
    return (syclcompat::name(a[0], b[0], holds) ? 0x0000ffffU : 0) |                               \
           (syclcompat::name(a[1], b[1], holds) ? 0xffff0000U : 0);                                \
  }
SHEAF_PAIR_COMPARISONS(compare)
SHEAF_PAIR_COMPARISONS(unordered_compare)
#undef SHEAF_PAIR_COMPARISONS

/// 1 or 0 for each element.
template <class T> detail::if_pair<T, T> isnan(T pair) {
  return sycl::detail::generate<T>([&](int i) { return detail::is_nan(pair[i]); });
}

} // namespace syclcompat
