// sycl_ext_oneapi_user_defined_reductions: a group reduces any type, in the caller's scratch
// memory. That holds one result for each work-item.
#pragma once

#include <sycl/ext/oneapi/experimental/group_helpers_sorters.hpp>

#define SYCL_EXT_ONEAPI_USER_DEFINED_REDUCTIONS 1

namespace sycl::detail {

/// Combines, in order, what `own()` gives on each of the first `count` work-items, of which there
/// is at least one.
template <class T, class Helper, class Own, class Op>
T reduce_in_scratch(Helper helper, std::size_t count, Own own, Op &op) {
  const auto g = helper.get_group();
  T *const parts = reinterpret_cast<T *>(helper.get_memory().data());
  const std::size_t place = g.get_local_linear_id();
  sycl::group_barrier(g);
  if (place < count) ::new (parts + place) T(own());
  for (std::size_t width = 1; width < count; width *= 2) {
    sycl::group_barrier(g);
    if ((place & (2 * width - 1)) == 0 && place + width < count)
      parts[place] = op(parts[place], parts[place + width]);
  }
  sycl::group_barrier(g);
  const T total = parts[0];
  sycl::group_barrier(g);
  return total;
}

/// The range is not empty.
template <class T, class Helper, class Pointer, class Op>
T reduce_range_in_scratch(Helper helper, Pointer first, std::size_t count, Op &op) {
  const std::size_t step = helper.get_group().get_local_linear_range();
  const auto own = [&] {
    std::size_t i = helper.get_group().get_local_linear_id();
    T part = first[i];
    while ((i += step) < count) part = op(part, first[i]);
    return part;
  };
  return detail::reduce_in_scratch<T>(helper, count < step ? count : step, own, op);
}

} // namespace sycl::detail

namespace sycl::ext::oneapi::experimental {

template <class Helper, class T, class Op, sycl::detail::if_group_helper<Helper> = 0>
T reduce_over_group(Helper helper, T x, Op op) {
  return sycl::detail::reduce_in_scratch<T>(
      helper, helper.get_group().get_local_linear_range(), [&] { return x; }, op);
}
template <class Helper, class V, class T, class Op, sycl::detail::if_group_helper<Helper> = 0>
T reduce_over_group(Helper helper, V x, T init, Op op) {
  return op(init, experimental::reduce_over_group(helper, x, op));
}

/// An empty range gives a value-initialised result.
template <class Helper, class Pointer, class Op, sycl::detail::if_group_helper<Helper> = 0>
auto joint_reduce(Helper helper, Pointer first, Pointer last, Op op) {
  using value = std::remove_cv_t<typename std::iterator_traits<Pointer>::value_type>;
  if constexpr (std::is_default_constructible_v<value>)
    if (first == last) return value();
  return sycl::detail::reduce_range_in_scratch<value>(helper, first, last - first, op);
}
template <class Helper, class Pointer, class T, class Op, sycl::detail::if_group_helper<Helper> = 0>
T joint_reduce(Helper helper, Pointer first, Pointer last, T init, Op op) {
  if (first == last) return init;
  return op(init, sycl::detail::reduce_range_in_scratch<T>(helper, first, last - first, op));
}

} // namespace sycl::ext::oneapi::experimental
