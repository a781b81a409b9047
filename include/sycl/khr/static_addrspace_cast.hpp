// sycl_khr_static_addrspace_cast.
#pragma once

#include <sycl/ext/oneapi/experimental/address_cast.hpp>

#define SYCL_KHR_STATIC_ADDRSPACE_CAST 1

namespace sycl::khr {

template <access::address_space Space, class Pointer>
auto static_addrspace_cast(Pointer address)
    -> decltype(ext::oneapi::experimental::static_address_cast<Space>(address)) {
  return ext::oneapi::experimental::static_address_cast<Space>(address);
}

} // namespace sycl::khr
