// sycl_ext_oneapi_address_cast: from the generic address space to a named one.
#pragma once

#include <sycl/multi_ptr.hpp>

namespace sycl::ext::oneapi::experimental {

inline constexpr auto global_space = access::address_space::global_space;
inline constexpr auto local_space = access::address_space::local_space;
inline constexpr auto private_space = access::address_space::private_space;
inline constexpr auto generic_space = access::address_space::generic_space;

/// The address must lie in that space.
template <access::address_space Space, class T>
multi_ptr<T, Space, access::decorated::no> static_address_cast(T *address) {
  return multi_ptr<T, Space, access::decorated::no>(address);
}
template <access::address_space Space, class T, access::decorated Form>
multi_ptr<T, Space, Form> static_address_cast(multi_ptr<T, generic_space, Form> address) {
  return multi_ptr<T, Space, Form>(address.get());
}

/// Null if the address lies in another space.
template <access::address_space Space, class T>
multi_ptr<T, Space, access::decorated::no> dynamic_address_cast(T *address) {
  return address_space_cast<Space, access::decorated::no>(address);
}
template <access::address_space Space, class T, access::decorated Form>
multi_ptr<T, Space, Form> dynamic_address_cast(multi_ptr<T, generic_space, Form> address) {
  return address_space_cast<Space, Form>(address.get());
}

} // namespace sycl::ext::oneapi::experimental
