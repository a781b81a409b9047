// What one work-item runs. A body wraps the user's kernel, and its bytes are the launch's closure.
#pragma once

#include <sheaf/abi/kernel.hpp>
#include <sycl/detail/kernel_properties.hpp>
#include <sycl/item.hpp>
#include <sycl/nd_item.hpp>

namespace sycl::detail {

using sheaf::abi::kernel_kind;

/// Calls a range kernel with the kind of item that it takes. Items are const, so `auto &` binds.
template <int Dimensions, class Kernel, class... Rest>
void call_with_item(const Kernel &kernel, const id<Dimensions> &index,
                    const range<Dimensions> &extent, const id<Dimensions> &offset, Rest &...rest) {
  constexpr bool with_offset =
      std::is_invocable_v<const Kernel &, const item<Dimensions> &, Rest &...>;
  static_assert(std::disjunction_v<
                    std::bool_constant<with_offset>,
                    std::is_invocable<const Kernel &, const item<Dimensions, false> &, Rest &...>>,
                "a kernel over a range must be callable as const, with an item or id of the "
                "range's dimensions and then a reference to each reducer");
  declare_properties<Kernel>();
  const item<Dimensions, with_offset> own(private_tag(), index, extent, offset);
  kernel(own, rest...);
}

template <int Dimensions, class Kernel, class... Rest>
void call_with_nd_item(const Kernel &kernel, Rest &...rest) {
  declare_properties<Kernel>();
  const nd_item<Dimensions> own{private_tag()};
  kernel(own, rest...);
}

template <class Kernel> struct single_task_body {
  Kernel kernel;
  void operator()() const {
    declare_properties<Kernel>();
    kernel();
  }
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
                                 alignof(Body));
}

} // namespace sycl::detail
