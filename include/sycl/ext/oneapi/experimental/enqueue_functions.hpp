// sycl_ext_oneapi_enqueue_functions: commands as free functions, which return no event. The
// `Target` of each is a queue or a handler.
#pragma once

#include <sycl/ext/oneapi/experimental/event_mode_property.hpp>
#include <sycl/queue.hpp>

#define SYCL_EXT_ONEAPI_ENQUEUE_FUNCTIONS 1

namespace sycl {

class kernel;

namespace detail {

template <class Target>
using if_command_target = std::enable_if_t<std::is_same_v<std::decay_t<Target>, queue> ||
                                           std::is_same_v<Target, handler &>>;

template <class Command> void enqueue(handler &group, const Command &command) { command(group); }
template <class Command> void enqueue(queue target, const Command &command) {
  target.submit(command);
}

/// `rest` are a kernel object's arguments, or a kernel function's reductions.
template <class Name, class Target, class Extent, class Properties, class Kernel, class... Rest>
void enqueue_launch(Target &target, Extent extent, const Properties &given, const Kernel &body,
                    Rest &&...rest) {
  detail::enqueue(target, [&](auto &group) {
    if constexpr (std::is_same_v<Kernel, kernel>) {
      detail::prepare_properties(given, group, extent);
      group.set_args(std::forward<Rest>(rest)...);
      group.parallel_for(extent, body);
    } else if constexpr (std::is_same_v<Properties, property_set<>>) {
      group.template parallel_for<Name>(extent, std::forward<Rest>(rest)..., body);
    } else {
      group.template parallel_for<Name>(extent, given, std::forward<Rest>(rest)..., body);
    }
  });
}

} // namespace detail

namespace ext::oneapi::experimental {

template <class Extent, class Properties = empty_properties_t> class launch_config {
public:
  launch_config(Extent extent, Properties given = {}) : m_impl{extent, given} {}

private:
  friend sycl::detail::impl_access;

  struct {
    Extent extent;
    Properties given;
  } m_impl;
};
template <class Extent, class Value, std::enable_if_t<is_property_value_v<Value>, int> = 0>
launch_config(Extent, Value) -> launch_config<Extent, sycl::detail::property_set<Value>>;

template <class CommandGroup> event submit_with_event(queue target, CommandGroup &&describe) {
  return target.submit(describe);
}
template <class... Hints, class CommandGroup>
event submit_with_event(queue target, sycl::detail::property_set<Hints...>,
                        CommandGroup &&describe) {
  return target.submit(describe);
}
template <class CommandGroup> void submit(queue target, CommandGroup &&describe) {
  target.submit(describe);
}
template <class... Hints, class CommandGroup>
void submit(queue target, sycl::detail::property_set<Hints...>, CommandGroup &&describe) {
  target.submit(describe);
}

template <class Name = sycl::detail::unnamed_kernel, class Target, class Kernel, class... Arguments>
sycl::detail::if_command_target<Target> single_task(Target &&target, const Kernel &body,
                                                    Arguments &&...arguments) {
  sycl::detail::enqueue(target, [&](auto &group) {
    if constexpr (std::is_same_v<Kernel, kernel>) {
      group.set_args(std::forward<Arguments>(arguments)...);
      group.single_task(body);
    } else {
      static_assert(sizeof...(Arguments) == 0, "only a kernel object takes arguments");
      group.template single_task<Name>(body);
    }
  });
}

#define SHEAF_LAUNCH_FUNCTION(function, Extent)                                                    \
  template <class Name = sycl::detail::unnamed_kernel, class Target, int Dimensions,               \
            class... Rest>                                                                         \
  sycl::detail::if_command_target<Target> function(Target &&target, Extent<Dimensions> extent,     \
                                                   Rest &&...rest) {                               \
    sycl::detail::enqueue_launch<Name>(target, extent, empty_properties_t(),                       \
                                       std::forward<Rest>(rest)...);                               \
  }                                                                                                \
  template <class Name = sycl::detail::unnamed_kernel, class Target, int Dimensions,               \
            class Properties, class... Rest>                                                       \
  sycl::detail::if_command_target<Target> function(                                                \
      Target &&target, launch_config<Extent<Dimensions>, Properties> config, Rest &&...rest) {     \
    const auto &[extent, given] = sycl::detail::impl_access::get(config);                          \
    sycl::detail::enqueue_launch<Name>(target, extent, given, std::forward<Rest>(rest)...);        \
  }
SHEAF_LAUNCH_FUNCTION(parallel_for, range)
SHEAF_LAUNCH_FUNCTION(nd_launch, nd_range)
#undef SHEAF_LAUNCH_FUNCTION

template <class Name = sycl::detail::unnamed_kernel, class Target, class... Rest>
sycl::detail::if_command_target<Target> parallel_for(Target &&target, std::size_t count,
                                                     Rest &&...rest) {
  parallel_for<Name>(target, range<1>(count), std::forward<Rest>(rest)...);
}

template <class Target>
sycl::detail::if_command_target<Target> memcpy(Target &&target, void *destination,
                                               const void *source, std::size_t bytes) {
  sycl::detail::enqueue(target, [&](auto &group) { group.memcpy(destination, source, bytes); });
}
template <class T, class Target>
sycl::detail::if_command_target<Target> copy(Target &&target, const T *source, T *destination,
                                             std::size_t count) {
  sycl::detail::enqueue(target, [&](auto &group) { group.copy(source, destination, count); });
}
template <class Target>
sycl::detail::if_command_target<Target> memset(Target &&target, void *first, int value,
                                               std::size_t bytes) {
  sycl::detail::enqueue(target, [&](auto &group) { group.memset(first, value, bytes); });
}
template <class T, class Target>
sycl::detail::if_command_target<Target> fill(Target &&target, T *first, const T &pattern,
                                             std::size_t count) {
  sycl::detail::enqueue(target, [&](auto &group) { group.fill(first, pattern, count); });
}
template <class Target>
sycl::detail::if_command_target<Target> prefetch(Target &&target, const void *first,
                                                 std::size_t bytes) {
  sycl::detail::enqueue(target, [&](auto &group) { group.prefetch(first, bytes); });
}
template <class Target>
sycl::detail::if_command_target<Target> mem_advise(Target &&target, const void *first,
                                                   std::size_t bytes, int advice) {
  sycl::detail::enqueue(target, [&](auto &group) { group.mem_advise(first, bytes, advice); });
}

template <class Target> sycl::detail::if_command_target<Target> barrier(Target &&target) {
  sycl::detail::enqueue(target, [](auto &group) { group.ext_oneapi_barrier(); });
}
template <class Target>
sycl::detail::if_command_target<Target> partial_barrier(Target &&target,
                                                        const std::vector<event> &events) {
  sycl::detail::enqueue(target, [&](auto &group) { group.ext_oneapi_barrier(events); });
}

} // namespace ext::oneapi::experimental
} // namespace sycl
