// sycl_ext_oneapi_get_kernel_info: a kernel's descriptors, without the bundle in between.
#pragma once

#include <sycl/kernel_bundle.hpp>
#include <sycl/queue.hpp>

#define SYCL_EXT_ONEAPI_GET_KERNEL_INFO 1

namespace sycl::ext::oneapi {

template <class Name, class Param>
typename Param::return_type get_kernel_info(const context &within) {
  return sycl::get_kernel_bundle<Name, bundle_state::executable>(within)
      .template get_kernel<Name>()
      .template get_info<Param>();
}
template <class Name, class Param>
typename Param::return_type get_kernel_info(const context &within, const device &where) {
  return sycl::get_kernel_bundle<Name, bundle_state::executable>(within, {where})
      .template get_kernel<Name>()
      .template get_info<Param>(where);
}
template <class Name, class Param>
typename Param::return_type get_kernel_info(const queue &target) {
  return oneapi::get_kernel_info<Name, Param>(target.get_context(), target.get_device());
}

} // namespace sycl::ext::oneapi
