// sycl_ext_intel_usm_address_spaces: two parts of the global space, which no target tells apart.
#pragma once

#include <sycl/multi_ptr.hpp>

#define SYCL_EXT_INTEL_USM_ADDRESS_SPACES 2

namespace sycl::ext::intel {

#define SHEAF_USM_POINTERS(space)                                                                  \
  template <class T, access::decorated Form = access::decorated::legacy>                           \
  using space##_ptr = multi_ptr<T, access::address_space::ext_intel_global_##space##_space, Form>; \
  template <class T> using raw_##space##_ptr = space##_ptr<T, access::decorated::no>;              \
  template <class T> using decorated_##space##_ptr = space##_ptr<T, access::decorated::yes>;
SHEAF_USM_POINTERS(device)
SHEAF_USM_POINTERS(host)
#undef SHEAF_USM_POINTERS

} // namespace sycl::ext::intel
