// How a kernel's name, which may be an incomplete type, becomes its identity.
#pragma once

#include <sheaf/abi/kernel.hpp>
#include <sycl/detail/kernel_properties.hpp>

namespace sycl::detail {

class unnamed_kernel;
template <class Kernel> struct named_after;

template <class Name, class... Arguments> struct kernel_name {
  using type = Name;
};
template <class Kernel> struct kernel_name<unnamed_kernel, Kernel> {
  using type = named_after<Kernel>;
};
template <class Properties, class Kernel>
struct kernel_name<unnamed_kernel, kernel_with_properties<Properties, Kernel>>
    : kernel_name<unnamed_kernel, Kernel> {};
template <class First, class Second, class... Rest>
struct kernel_name<unnamed_kernel, First, Second, Rest...>
    : kernel_name<unnamed_kernel, Second, Rest...> {};

/// A kernel that was given no name is named after its type, which is the last of `Arguments`.
template <class Name, class... Arguments>
using kernel_name_t = typename kernel_name<Name, std::decay_t<Arguments>...>::type;

/// A variable with the linkage of `Name`. Only the compiler looks at it.
template <class Name> struct name_tag {
  static inline char variable;
};
template <class Kernel> struct name_tag<named_after<Kernel>> : name_tag<Kernel> {};

template <class Name> sheaf::abi::identity identify_kernel() noexcept {
#ifndef __SYCL_SINGLE_SOURCE__
  static_assert(!std::is_same_v<Name, Name>,
                "this file names a SYCL kernel, so it must be compiled with sheaf++ -fsycl");
#endif
  return __sheaf_identify(&name_tag<Name>::variable);
}

} // namespace sycl::detail
