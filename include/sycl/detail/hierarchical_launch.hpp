// handler::parallel_for_work_group. Its kernel is an nd_range kernel that the compiler rewrites.
#pragma once

#include <sycl/handler.hpp>
#include <sycl/private_memory.hpp>

namespace sycl {
namespace detail {

template <int Dimensions, class Kernel> struct hierarchical_body {
  Kernel kernel;
  void operator()() const {
    __sheaf_group_scope();
    const group<Dimensions> own{private_tag()};
    detail::call_kernel(kernel, own);
  }
};

} // namespace detail

template <class Name, class Kernel, int Dimensions>
void handler::parallel_for_work_group(range<Dimensions> groups, range<Dimensions> group_size,
                                      const Kernel &kernel) {
  range<Dimensions> items;
  for (int d = 0; d < Dimensions; ++d)
    if (__builtin_mul_overflow(groups[d], group_size[d], &items[d]))
      detail::throw_error(errc::nd_range,
                          "parallel_for_work_group: there are more work-items than size_t holds");
  const nd_range<Dimensions> extent(items, group_size);
  detail::prepare_kernel(*this, extent, kernel);
  launch<detail::kernel_name_t<Name, Kernel>, detail::kernel_kind::nd_range, Dimensions,
         detail::hierarchical_body<Dimensions, Kernel>>(geometry_of(extent), 0, kernel);
}

/// Programs written for DPC++ count on groups of one, unless the kernel requires a size.
template <class Name, class Kernel, int Dimensions>
void handler::parallel_for_work_group(range<Dimensions> groups, const Kernel &kernel) {
  const auto &required =
      detail::describe_kernel<detail::kernel_name_t<Name, Kernel>, detail::kernel_kind::nd_range,
                              Dimensions, detail::hierarchical_body<Dimensions, Kernel>>()
          ->required_group_size;
  range<Dimensions> group_size;
  for (int axis = 0; axis < Dimensions; ++axis)
    group_size[Dimensions - 1 - axis] = required[axis] != 0 ? required[axis] : 1;
  parallel_for_work_group<Name>(groups, group_size, kernel);
}

} // namespace sycl
