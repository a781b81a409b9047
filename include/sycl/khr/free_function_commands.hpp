// sycl_khr_free_function_commands: commands as free functions. The `Target` of each is a queue or a
// handler.
#pragma once

#include <sycl/ext/oneapi/experimental/enqueue_functions.hpp>

#define SYCL_KHR_FREE_FUNCTION_COMMANDS 1

namespace sycl::khr {

template <class CommandGroup> void submit(queue target, CommandGroup &&describe) {
  target.submit(describe);
}
template <class CommandGroup> event submit_tracked(queue target, CommandGroup &&describe) {
  return target.submit(describe);
}

// `rest` are a kernel object's arguments, or a kernel function's reductions. There is an overload
// for each number of dimensions, so that a number or a braced list will do.
#define SHEAF_KHR_LAUNCHES(over_range, over_groups, D)                                             \
  template <class Target, class Kernel, class... Rest>                                             \
  detail::if_command_target<Target> over_range(Target &&target, range<D> extent,                   \
                                               const Kernel &body, Rest &&...rest) {               \
    ext::oneapi::experimental::parallel_for(target, extent, body, std::forward<Rest>(rest)...);    \
  }                                                                                                \
  template <class Target, class Kernel, class... Rest>                                             \
  detail::if_command_target<Target> over_groups(Target &&target, range<D> extent, range<D> size,   \
                                                const Kernel &body, Rest &&...rest) {              \
    ext::oneapi::experimental::nd_launch(target, nd_range<D>(extent, size), body,                  \
                                         std::forward<Rest>(rest)...);                             \
  }
#define SHEAF_KHR_DIMENSIONS(...)                                                                  \
  SHEAF_KHR_LAUNCHES(__VA_ARGS__, 1)                                                               \
  SHEAF_KHR_LAUNCHES(__VA_ARGS__, 2) SHEAF_KHR_LAUNCHES(__VA_ARGS__, 3)
SHEAF_KHR_DIMENSIONS(launch, launch_grouped)
SHEAF_KHR_DIMENSIONS(launch_reduce, launch_grouped_reduce)
#undef SHEAF_KHR_DIMENSIONS
#undef SHEAF_KHR_LAUNCHES

template <class Target, class Kernel, class... Arguments>
detail::if_command_target<Target> launch_task(Target &&target, const Kernel &body,
                                              Arguments &&...arguments) {
  ext::oneapi::experimental::single_task(target, body, std::forward<Arguments>(arguments)...);
}

using ext::oneapi::experimental::copy;
using ext::oneapi::experimental::fill;
using ext::oneapi::experimental::mem_advise;
using ext::oneapi::experimental::memcpy;
using ext::oneapi::experimental::memset;
using ext::oneapi::experimental::prefetch;

/// At least one side is an accessor.
template <class Target, class Source, class Destination>
detail::if_command_target<Target> copy(Target &&target, Source source, Destination destination) {
  detail::enqueue(target, [&](auto &group) { group.copy(source, destination); });
}
template <class Target, class T, int D, access_mode Mode, access::placeholder P>
detail::if_command_target<Target> fill(Target &&to,
                                       accessor<T, D, Mode, target::device, P> destination,
                                       const std::remove_const_t<T> &value) {
  detail::enqueue(to, [&](auto &group) { group.fill(destination, value); });
}
template <class Target, class Accessor>
detail::if_command_target<Target> update_host(Target &&target, Accessor subject) {
  detail::enqueue(target, [&](auto &group) { group.update_host(subject); });
}

template <class Target> detail::if_command_target<Target> command_barrier(Target &&target) {
  ext::oneapi::experimental::barrier(target);
}
template <class Target>
detail::if_command_target<Target> event_barrier(Target &&target, const std::vector<event> &events) {
  ext::oneapi::experimental::partial_barrier(target, events);
}

} // namespace sycl::khr
