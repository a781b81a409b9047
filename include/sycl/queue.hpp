#pragma once

#include <sycl/context.hpp>
#include <sycl/device_selector.hpp>
#include <sycl/handler.hpp>

#include <initializer_list>
#include <optional>

#define SYCL_KHR_DEFAULT_CONTEXT 1
#define SYCL_KHR_QUEUE_EMPTY_QUERY 1
#define SYCL_KHR_QUEUE_FLUSH 1
#define SYCL_EXT_INTEL_QUEUE_IMMEDIATE_COMMAND_LIST 1
#define SYCL_EXT_INTEL_QUEUE_INDEX 1
#define SYCL_EXT_ONEAPI_DEFAULT_CONTEXT 1
#define SYCL_EXT_ONEAPI_ENQUEUE_BARRIER 1
#define SYCL_EXT_ONEAPI_IN_ORDER_QUEUE_EVENTS 1
#define SYCL_EXT_ONEAPI_MEMCPY2D 1
#define SYCL_EXT_ONEAPI_PROD 1
#define SYCL_EXT_ONEAPI_QUEUE_EMPTY 1
#define SYCL_EXT_ONEAPI_QUEUE_PRIORITY 1

namespace sycl {

#define SHEAF_QUEUE_PROPERTY(home, name)                                                           \
  namespace home::queue {                                                                          \
  struct name : sycl::detail::property_tag<sycl::detail::property_id::name> {};                    \
  }                                                                                                \
  template <> struct is_property_of<home::queue::name, queue> : std::true_type {};
SHEAF_QUEUE_PROPERTY(property, in_order)
SHEAF_QUEUE_PROPERTY(property, enable_profiling)
SHEAF_QUEUE_PROPERTY(ext::oneapi::property, priority_low)
SHEAF_QUEUE_PROPERTY(ext::oneapi::property, priority_normal)
SHEAF_QUEUE_PROPERTY(ext::oneapi::property, priority_high)
// Such a queue's events stay usable: one that is dropped costs nothing anyway.
SHEAF_QUEUE_PROPERTY(ext::oneapi::property, discard_events)
// Hints that change nothing: no back end batches commands.
SHEAF_QUEUE_PROPERTY(ext::intel::property, immediate_command_list)
SHEAF_QUEUE_PROPERTY(ext::intel::property, no_immediate_command_list)
#undef SHEAF_QUEUE_PROPERTY

namespace ext::intel::property::queue {
class compute_index : public sycl::detail::property_tag<sycl::detail::property_id::compute_index> {
public:
  compute_index(int index) : m_index(index) {}
  int get_index() const { return m_index; }

private:
  int m_index;
};
} // namespace ext::intel::property::queue
template <>
struct is_property_of<ext::intel::property::queue::compute_index, queue> : std::true_type {};

namespace detail {

/// The events that a shortcut waits for: none, one, a vector or a braced list. Only a view.
class dependencies {
public:
  dependencies() noexcept = default;
  dependencies(const event &only) noexcept : dependencies(&only, 1) {}
  dependencies(const std::vector<event> &all) noexcept : dependencies(all.data(), all.size()) {}
  dependencies(std::initializer_list<event> all) noexcept : dependencies(all.begin(), all.size()) {}

  const event *begin() const noexcept { return m_first; }
  const event *end() const noexcept { return m_first + m_count; }

private:
  dependencies(const event *first, std::size_t count) noexcept : m_first(first), m_count(count) {}

  const event *m_first = nullptr;
  std::size_t m_count = 0;
};

template <class T>
using unless_events = std::enable_if_t<!std::is_convertible_v<T, dependencies>, int>;

} // namespace detail

class SHEAF_EXPORT queue : public detail::compared_by_impl<queue>,
                           public detail::image_commands<queue, event, detail::dependencies> {
public:
  explicit queue(const property_list &properties = {}) : queue(device(), properties) {}
  explicit queue(const async_handler &on_error, const property_list &properties = {})
      : queue(device(), on_error, properties) {}

  explicit queue(const device &where, const property_list &properties = {})
      : queue(where, async_handler(), properties) {}
  explicit queue(const device &where, const async_handler &on_error,
                 const property_list &properties = {})
      : queue(where.get_platform().khr_get_default_context(), where, on_error, properties) {}
  explicit queue(const context &within, const device &where, const property_list &properties = {})
      : queue(within, where, async_handler(), properties) {}
  explicit queue(const context &within, const device &where, const async_handler &on_error,
                 const property_list &properties = {});

  template <class Selector, detail::if_device_selector<Selector> = 0>
  explicit queue(const Selector &selector, const property_list &properties = {})
      : queue(device(selector), properties) {}
  template <class Selector, detail::if_device_selector<Selector> = 0>
  explicit queue(const Selector &selector, const async_handler &on_error,
                 const property_list &properties = {})
      : queue(device(selector), on_error, properties) {}
  template <class Selector, detail::if_device_selector<Selector> = 0>
  explicit queue(const context &within, const Selector &selector,
                 const property_list &properties = {})
      : queue(within, device(selector), properties) {}
  template <class Selector, detail::if_device_selector<Selector> = 0>
  explicit queue(const context &within, const Selector &selector, const async_handler &on_error,
                 const property_list &properties = {})
      : queue(within, device(selector), on_error, properties) {}

  backend get_backend() const noexcept;
  context get_context() const;
  device get_device() const;
  bool is_in_order() const { return has_property<property::queue::in_order>(); }

  template <class Param> typename Param::return_type get_info() const;
  template <class Param> typename Param::return_type get_backend_info() const {
    return detail::backend_info(get_device(), Param());
  }

  template <class Property> bool has_property() const noexcept {
    return properties().has_property<Property>();
  }
  template <class Property> Property get_property() const {
    return properties().get_property<Property>();
  }

  template <class CommandGroup> event submit(CommandGroup &&describe) {
    handler group(*m_impl);
    describe(group);
    return group.submit();
  }
  /// Falls back to `secondary` if this queue refuses the group.
  template <class CommandGroup> event submit(CommandGroup &&describe, const queue &secondary) {
    try {
      return submit(describe);
    } catch (const exception &) {
      return queue(secondary).submit(describe);
    }
  }

  void wait() const;
  void wait_and_throw() const;
  void throw_asynchronous() const;

  /// Whether every command is complete, with its results visible. Never blocks.
  bool khr_empty() const;
  bool ext_oneapi_empty() const { return khr_empty(); }

  // Commands start without any further call.
  void khr_flush() const {}
  void ext_oneapi_prod() const {}

  /// Completes with an in-order queue's last command. Empty if it has had none.
  std::optional<event> ext_oneapi_get_last_event() const;
  /// An in-order queue's next command, or its next wait, also waits for `external`.
  void ext_oneapi_set_external_event(const event &external);

  template <class Name = detail::unnamed_kernel, class Kernel>
  event single_task(const Kernel &kernel) {
    return single_task<Name>(detail::dependencies(), kernel);
  }
  template <class Name = detail::unnamed_kernel, class Kernel>
  event single_task(detail::dependencies after, const Kernel &kernel) {
    return submit_after(after, [&](handler &group) { group.single_task<Name>(kernel); });
  }
  template <class Name = detail::unnamed_kernel, class... Values, class Kernel>
  event single_task(const detail::property_set<Values...> &given, const Kernel &kernel) {
    return single_task<Name>(detail::with_properties(given, kernel));
  }
  template <class Name = detail::unnamed_kernel, class... Values, class Kernel>
  event single_task(detail::dependencies after, const detail::property_set<Values...> &given,
                    const Kernel &kernel) {
    return single_task<Name>(after, detail::with_properties(given, kernel));
  }

  template <class Name = detail::unnamed_kernel, class First, class... Rest,
            detail::unless_events<First> = 0>
  event parallel_for(range<1> extent, First &&first, Rest &&...rest) {
    return launch<Name>({}, extent, std::forward<First>(first), std::forward<Rest>(rest)...);
  }
  template <class Name = detail::unnamed_kernel, class... Rest>
  event parallel_for(range<1> extent, detail::dependencies after, Rest &&...rest) {
    return launch<Name>(after, extent, std::forward<Rest>(rest)...);
  }
  template <class Name = detail::unnamed_kernel, class First, class... Rest,
            detail::unless_events<First> = 0>
  event parallel_for(range<2> extent, First &&first, Rest &&...rest) {
    return launch<Name>({}, extent, std::forward<First>(first), std::forward<Rest>(rest)...);
  }
  template <class Name = detail::unnamed_kernel, class... Rest>
  event parallel_for(range<2> extent, detail::dependencies after, Rest &&...rest) {
    return launch<Name>(after, extent, std::forward<Rest>(rest)...);
  }
  template <class Name = detail::unnamed_kernel, class First, class... Rest,
            detail::unless_events<First> = 0>
  event parallel_for(range<3> extent, First &&first, Rest &&...rest) {
    return launch<Name>({}, extent, std::forward<First>(first), std::forward<Rest>(rest)...);
  }
  template <class Name = detail::unnamed_kernel, class... Rest>
  event parallel_for(range<3> extent, detail::dependencies after, Rest &&...rest) {
    return launch<Name>(after, extent, std::forward<Rest>(rest)...);
  }
  template <class Name = detail::unnamed_kernel, int Dimensions, class First, class... Rest,
            detail::unless_events<First> = 0>
  event parallel_for(nd_range<Dimensions> extent, First &&first, Rest &&...rest) {
    return launch<Name>({}, extent, std::forward<First>(first), std::forward<Rest>(rest)...);
  }
  template <class Name = detail::unnamed_kernel, int Dimensions, class... Rest>
  event parallel_for(nd_range<Dimensions> extent, detail::dependencies after, Rest &&...rest) {
    return launch<Name>(after, extent, std::forward<Rest>(rest)...);
  }

  event memcpy(void *destination, const void *source, std::size_t bytes,
               detail::dependencies after = {}) {
    return submit_after(after, [&](handler &group) { group.memcpy(destination, source, bytes); });
  }
  template <class T>
  event copy(const T *source, T *destination, std::size_t count, detail::dependencies after = {}) {
    return submit_after(after, [&](handler &group) { group.copy(source, destination, count); });
  }
  event memset(void *first, int value, std::size_t bytes, detail::dependencies after = {}) {
    return submit_after(after, [&](handler &group) { group.memset(first, value, bytes); });
  }
  template <class T>
  event fill(void *first, const T &pattern, std::size_t count, detail::dependencies after = {}) {
    return submit_after(after, [&](handler &group) { group.fill(first, pattern, count); });
  }
  event prefetch(const void *first, std::size_t bytes, detail::dependencies after = {}) {
    return submit_after(after, [&](handler &group) { group.prefetch(first, bytes); });
  }
  event mem_advise(const void *first, std::size_t bytes, int advice,
                   detail::dependencies after = {}) {
    return submit_after(after, [&](handler &group) { group.mem_advise(first, bytes, advice); });
  }

  template <class T, class P>
  event memcpy(detail::device_global<T, P> &destination, const void *source,
               std::size_t bytes = sizeof(T), std::size_t offset = 0,
               detail::dependencies after = {}) {
    return submit_after(after,
                        [&](auto &group) { group.memcpy(destination, source, bytes, offset); });
  }
  template <class T, class P>
  event memcpy(void *destination, const detail::device_global<T, P> &source,
               std::size_t bytes = sizeof(T), std::size_t offset = 0,
               detail::dependencies after = {}) {
    return submit_after(after,
                        [&](auto &group) { group.memcpy(destination, source, bytes, offset); });
  }
  template <class T, class P>
  event copy(const detail::global_element<T> *source, detail::device_global<T, P> &destination,
             std::size_t count, std::size_t first = 0, detail::dependencies after = {}) {
    return submit_after(after, [&](auto &group) { group.copy(source, destination, count, first); });
  }
  template <class T, class P>
  event copy(const detail::device_global<T, P> &source, detail::global_element<T> *destination,
             std::size_t count, std::size_t first = 0, detail::dependencies after = {}) {
    return submit_after(after, [&](auto &group) { group.copy(source, destination, count, first); });
  }

  event ext_oneapi_memcpy2d(void *destination, std::size_t destination_pitch, const void *source,
                            std::size_t source_pitch, std::size_t width, std::size_t height,
                            detail::dependencies after = {}) {
    return submit_after(after, [&](handler &group) {
      group.ext_oneapi_memcpy2d(destination, destination_pitch, source, source_pitch, width,
                                height);
    });
  }
  template <class T>
  event ext_oneapi_copy2d(const T *source, std::size_t source_pitch, T *destination,
                          std::size_t destination_pitch, std::size_t width, std::size_t height,
                          detail::dependencies after = {}) {
    return submit_after(after, [&](handler &group) {
      group.ext_oneapi_copy2d(source, source_pitch, destination, destination_pitch, width, height);
    });
  }
  event ext_oneapi_memset2d(void *first, std::size_t pitch, int value, std::size_t width,
                            std::size_t height, detail::dependencies after = {}) {
    return submit_after(after, [&](handler &group) {
      group.ext_oneapi_memset2d(first, pitch, value, width, height);
    });
  }
  template <class T>
  event ext_oneapi_fill2d(void *first, std::size_t pitch, const T &pattern, std::size_t width,
                          std::size_t height, detail::dependencies after = {}) {
    return submit_after(after, [&](handler &group) {
      group.ext_oneapi_fill2d(first, pitch, pattern, width, height);
    });
  }

  event ext_oneapi_submit_barrier() {
    return submit_after({}, [](handler &group) { group.ext_oneapi_barrier(); });
  }
  event ext_oneapi_submit_barrier(const std::vector<event> &events) {
    return submit_after({}, [&](handler &group) { group.ext_oneapi_barrier(events); });
  }

  ext::oneapi::experimental::queue_state ext_oneapi_get_state() const;
  detail::modifiable_graph ext_oneapi_get_graph() const;
  event ext_oneapi_graph(const detail::executable_graph &graph, detail::dependencies after = {}) {
    return submit_after(after, [&](handler &group) { group.ext_oneapi_graph(graph); });
  }

  // The forms of `handler::copy` that take placeholder accessors, or a whole `device_global`.
  template <class Source, class Destination>
  event copy(const Source &source, Destination &&destination) {
    return submit([&](handler &group) { group.copy(source, destination); });
  }
  template <class T, int D, access_mode Mode, target Target, access::placeholder P>
  event fill(const accessor<T, D, Mode, Target, P> &destination,
             const std::remove_const_t<T> &value) {
    return submit([&](handler &group) { group.fill(destination, value); });
  }
  template <class T, int D, access_mode Mode, target Target, access::placeholder P>
  event update_host(const accessor<T, D, Mode, Target, P> &subject) {
    return submit([&](handler &group) { group.update_host(subject); });
  }

private:
  friend detail::impl_access;
  queue(detail::impl_access, std::shared_ptr<detail::queue_impl> impl) noexcept
      : m_impl(std::move(impl)) {}

  const property_list &properties() const noexcept;

  template <class Action> event submit_after(detail::dependencies after, const Action &action) {
    handler group(*m_impl);
    for (const event &dependency : after) group.depends_on(dependency);
    action(group);
    return group.submit();
  }

  template <class Name, class Extent, class... Rest>
  event launch(detail::dependencies after, const Extent &extent, Rest &&...rest) {
    return submit_after(after, [&](handler &group) {
      group.parallel_for<Name>(extent, std::forward<Rest>(rest)...);
    });
  }

  std::shared_ptr<detail::queue_impl> m_impl;
};

} // namespace sycl

template <> struct std::hash<sycl::queue> : sycl::detail::handle_hash<sycl::queue> {};
