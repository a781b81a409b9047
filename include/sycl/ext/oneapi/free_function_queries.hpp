// sycl_ext_oneapi_free_function_queries: the running work-item, without passing it along.
#pragma once

#include <sycl/nd_item.hpp>

#define SYCL_EXT_ONEAPI_FREE_FUNCTION_QUERIES 1

namespace sycl::ext::oneapi {
namespace this_work_item {

template <int Dimensions> nd_item<Dimensions> get_nd_item() {
  return nd_item<Dimensions>(sycl::detail::private_tag());
}
template <int Dimensions> group<Dimensions> get_work_group() {
  return group<Dimensions>(sycl::detail::private_tag());
}
inline sycl::sub_group get_sub_group() { return sycl::sub_group(sycl::detail::private_tag()); }

} // namespace this_work_item

// Earlier names.
namespace experimental {

template <int Dimensions> nd_item<Dimensions> this_nd_item() {
  return oneapi::this_work_item::get_nd_item<Dimensions>();
}
template <int Dimensions> group<Dimensions> this_group() {
  return oneapi::this_work_item::get_work_group<Dimensions>();
}
inline sycl::sub_group this_sub_group() { return oneapi::this_work_item::get_sub_group(); }

} // namespace experimental
} // namespace sycl::ext::oneapi
