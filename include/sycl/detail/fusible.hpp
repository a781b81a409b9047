// Sums for the operators of half, vec and marray.
//
// C++ fuses a product only into a sum of the same expression, so never through a class's operators.
// Wherever the command line allows fusing, each sum here becomes a fused product with 1. That has
// the sum's value, and tells the compiler that a kernel may fuse a real product into it.
#pragma once

#include <sycl/detail/old_clang.hpp>

#include <type_traits>

namespace sycl::detail {

template <class T>
inline constexpr bool is_fusible_v =
    std::is_same_v<T, float> || std::is_same_v<T, double> || std::is_same_v<T, float16>;

template <class T> constexpr auto fusible_sum(const T &a, const T &b) {
  if constexpr (is_fusible_v<T>)
    return static_cast<T>(a * T(1) + b);
  else
    return a + b;
}

template <class T> constexpr auto fusible_difference(const T &a, const T &b) {
  if constexpr (is_fusible_v<T>)
    return static_cast<T>(a * T(1) - b);
  else
    return a - b;
}

} // namespace sycl::detail
