// What one work-item runs. A body wraps the user's kernel, and its bytes are the launch's closure.
#pragma once

#include <sheaf/abi/kernel.hpp>
#include <sycl/detail/kernel_name.hpp>
#include <sycl/item.hpp>
#include <sycl/kernel_handler.hpp>
#include <sycl/nd_item.hpp>

namespace sycl::detail {

using sheaf::abi::kernel_kind;

template <class Void, class Kernel, class... Arguments> inline constexpr bool accepts = false;
template <class Kernel, class... Arguments>
inline constexpr bool
    accepts<std::void_t<decltype(std::declval<const Kernel &>()(std::declval<Arguments &>()...))>,
            Kernel, Arguments...> = true;

/// A kernel that can do without a `kernel_handler` is never tried with one.
template <class Kernel, class... Arguments> constexpr bool wants_kernel_handler() {
  if constexpr (accepts<void, Kernel, Arguments...>)
    return false;
  else
    return accepts<void, Kernel, Arguments..., kernel_handler>;
}

/// Calls the user's kernel, and adds a `kernel_handler` if it takes one.
template <class Kernel, class... Arguments>
void call_kernel(const Kernel &kernel, Arguments &...arguments) {
  declare_properties<Kernel>();
  if constexpr (wants_kernel_handler<Kernel, Arguments...>()) {
    kernel_handler constants{private_tag()};
    kernel(arguments..., constants);
  } else {
    kernel(arguments...);
  }
}

template <class Kernel, class... Arguments>
inline constexpr bool can_call_kernel =
    accepts<void, Kernel, Arguments...> || wants_kernel_handler<Kernel, Arguments...>();

/// Calls a range kernel with the kind of item that it takes. Items are const, so `auto &` binds.
template <int Dimensions, class Kernel, class... Rest>
void call_with_item(const Kernel &kernel, const id<Dimensions> &index,
                    const range<Dimensions> &extent, const id<Dimensions> &offset, Rest &...rest) {
  constexpr bool with_offset = can_call_kernel<Kernel, const item<Dimensions>, Rest...>;
  static_assert(can_call_kernel<Kernel, const item<Dimensions, with_offset>, Rest...>,
                "a kernel over a range must be callable as const, with an item or id of the "
                "range's dimensions and then a reference to each reducer");
  const item<Dimensions, with_offset> own(private_tag(), index, extent, offset);
  detail::call_kernel(kernel, own, rest...);
}

template <int Dimensions, class Kernel, class... Rest>
void call_with_nd_item(const Kernel &kernel, Rest &...rest) {
  const nd_item<Dimensions> own{private_tag()};
  detail::call_kernel(kernel, own, rest...);
}

template <class Kernel> struct single_task_body {
  Kernel kernel;
  void operator()() const { detail::call_kernel(kernel); }
};

template <int Dimensions, class Kernel> struct range_body {
  Kernel kernel;
  void operator()() const {
    call_with_item(kernel, global_id<Dimensions>(), global_size<Dimensions>(),
                   global_offset<Dimensions>());
  }
};

template <int Dimensions, class Kernel> struct nd_range_body {
  Kernel kernel;
  void operator()() const { call_with_nd_item<Dimensions>(kernel); }
};

/// `Name` only tells kernels apart in symbols and messages, and may be incomplete.
template <class Name, class Body> void kernel_entry(const void *closure) {
  (*static_cast<const Body *>(closure))();
}

template <class Name, kernel_kind Kind, int Dimensions, class Body>
sheaf::abi::kernel_descriptor *describe_kernel() noexcept {
#ifndef __SYCL_SINGLE_SOURCE__
  static_assert(!std::is_same_v<Body, Body>,
                "this file submits a SYCL kernel, so it must be compiled with sheaf++ -fsycl");
#endif
  return __sheaf_describe_kernel(&kernel_entry<Name, Body>, Kind, Dimensions, sizeof(Body),
                                 alignof(Body), &name_tag<Name>::variable);
}

} // namespace sycl::detail
