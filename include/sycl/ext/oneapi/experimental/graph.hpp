// sycl_ext_oneapi_graph: commands that are described once and submitted many times.
#pragma once

#include <sycl/detail/dynamic_local_memory.hpp>
#include <sycl/queue.hpp>

#define SYCL_EXT_ONEAPI_GRAPH 1

namespace sycl {
namespace detail {

class executable_impl;
class graph_impl;
struct command_choice;
struct node_impl;
struct parameter_impl;

/// A view of the value of a `dynamic_parameter`.
struct parameter_value {
  const void *first;
  std::size_t bytes;
  std::size_t alignment;
  bool is_pointer;
  // Only for an accessor, which learns its address when it is copied.
  buffer_access access;
  void (*copy_accessor)(void *to, const void *from);
};

template <class T> parameter_value view_parameter(const T &value) noexcept {
  static_assert(is_device_copyable_v<T>, "a dynamic_parameter's value must be device copyable");
  return {std::addressof(value), sizeof value, alignof(T), is_passed_as_pointer<T>, {}, nullptr};
}
template <class T, int D> parameter_value view_parameter(const local_accessor<T, D> &) = delete;
template <class T, int D, access_mode Mode, target Target, access::placeholder P>
parameter_value view_parameter(const accessor<T, D, Mode, Target, P> &value) noexcept {
  using type = accessor<T, D, Mode, Target, P>;
  return {&value,
          sizeof value,
          alignof(type),
          false,
          accessor_access::region(value).access,
          [](void *to, const void *from) { ::new (to) type(*static_cast<const type *>(from)); }};
}

SHEAF_EXPORT std::shared_ptr<parameter_impl> make_parameter(const parameter_value &value);
SHEAF_EXPORT void set_parameter(parameter_impl &subject, const parameter_value &value);
SHEAF_EXPORT void require_parameter(handler &group, const parameter_impl &subject);
SHEAF_EXPORT void pass_parameter(handler &group, int index,
                                 const std::shared_ptr<parameter_impl> &subject);

} // namespace detail

namespace ext::oneapi::experimental {

class SHEAF_EXPORT node : public sycl::detail::compared_by_impl<node> {
public:
  node() = delete;

  node_type get_type() const;
  std::vector<node> get_predecessors() const;
  std::vector<node> get_successors() const;
  static node get_node_from_event(event recorded);

  // An executable graph takes these changes over in its `update`.
  template <int Dimensions> void update_nd_range(nd_range<Dimensions> extent) {
    reshape(sycl::detail::geometry_of(extent.get_global_range(), extent.get_local_range(),
                                      extent.get_offset()),
            Dimensions, true);
  }
  template <int Dimensions> void update_range(range<Dimensions> extent) {
    reshape(sycl::detail::geometry_of(extent, extent, {}), Dimensions, false);
  }

private:
  friend sycl::detail::impl_access;
  node(sycl::detail::impl_access, std::shared_ptr<sycl::detail::node_impl> impl) noexcept
      : m_impl(std::move(impl)) {}

  void reshape(const sheaf::abi::launch_geometry &geometry, unsigned dimensions, bool has_groups);

  std::shared_ptr<sycl::detail::node_impl> m_impl;
};

#define SHEAF_GRAPH_PROPERTY(home, name, id)                                                       \
  namespace property::home {                                                                       \
  struct name : sycl::detail::property_tag<sycl::detail::property_id::id> {};                      \
  }
SHEAF_GRAPH_PROPERTY(graph, no_cycle_check, no_cycle_check)
SHEAF_GRAPH_PROPERTY(graph, assume_buffer_outlives_graph, assume_buffer_outlives_graph)
SHEAF_GRAPH_PROPERTY(graph, updatable, updatable)
SHEAF_GRAPH_PROPERTY(graph, enable_profiling, graph_enable_profiling)
SHEAF_GRAPH_PROPERTY(node, depends_on_all_leaves, depends_on_all_leaves)
#undef SHEAF_GRAPH_PROPERTY

namespace property::node {
class depends_on : public sycl::detail::property_tag<sycl::detail::property_id::depends_on> {
public:
  template <class... Nodes> depends_on(Nodes... nodes) : m_nodes{nodes...} {}

  const std::vector<experimental::node> &get_dependencies() const { return m_nodes; }

private:
  std::vector<experimental::node> m_nodes;
};
} // namespace property::node

/// Kernels, or host tasks, of which a node runs one.
class SHEAF_EXPORT dynamic_command_group
    : public sycl::detail::compared_by_impl<dynamic_command_group> {
public:
  dynamic_command_group(const command_graph<> &graph,
                        const std::vector<std::function<void(handler &)>> &groups);

  std::size_t get_active_index() const;
  void set_active_index(std::size_t index);

private:
  friend sycl::detail::impl_access;

  std::shared_ptr<sycl::detail::command_choice> m_impl;
};

template <>
class SHEAF_EXPORT command_graph<graph_state::executable>
    : public sycl::detail::compared_by_impl<sycl::detail::executable_graph> {
public:
  command_graph() = delete;

  // An update never waits, and leaves earlier submissions as they are.
  void update(const command_graph<> &source);
  void update(const node &changed);
  void update(const std::vector<node> &changed);

  /// What the graph's asynchronous allocations take together.
  std::size_t get_required_mem_size() const;

private:
  friend sycl::detail::impl_access;
  command_graph(sycl::detail::impl_access,
                std::shared_ptr<sycl::detail::executable_impl> impl) noexcept
      : m_impl(std::move(impl)) {}

  std::shared_ptr<sycl::detail::executable_impl> m_impl;
};

template <>
class SHEAF_EXPORT command_graph<graph_state::modifiable>
    : public sycl::detail::compared_by_impl<sycl::detail::modifiable_graph> {
public:
  command_graph(const context &within, const device &where, const property_list &properties = {});
  explicit command_graph(const device &where, const property_list &properties = {});
  explicit command_graph(const queue &like, const property_list &properties = {});

  node add(const property_list &properties = {});
  template <class CommandGroup,
            std::enable_if_t<std::is_invocable_v<CommandGroup &, handler &>, int> = 0>
  node add(CommandGroup describe, const property_list &properties = {}) {
    return add_group(std::ref(describe), properties);
  }
  node add(const dynamic_command_group &choice, const property_list &properties = {});
  void make_edge(const node &source, const node &destination);

  void begin_recording(const queue &recorded, const property_list &properties = {});
  void begin_recording(const std::vector<queue> &recorded, const property_list &properties = {});
  void end_recording();
  void end_recording(const queue &recorded);
  void end_recording(const std::vector<queue> &recorded);

  command_graph<graph_state::executable> finalize(const property_list &properties = {}) const;

  std::vector<node> get_nodes() const;
  std::vector<node> get_root_nodes() const;
  bool empty() const;
  void print_graph(const std::string &path, bool verbose = false) const;

private:
  friend sycl::detail::impl_access;
  command_graph(sycl::detail::impl_access, std::shared_ptr<sycl::detail::graph_impl> impl) noexcept
      : m_impl(std::move(impl)) {}

  node add_group(const std::function<void(handler &)> &describe, const property_list &properties);

  std::shared_ptr<sycl::detail::graph_impl> m_impl;
};

command_graph(const context &, const device &, const property_list & = {}) -> command_graph<>;
command_graph(const device &, const property_list & = {}) -> command_graph<>;
command_graph(const queue &, const property_list & = {}) -> command_graph<>;

/// A kernel's argument that can be changed once the kernel is in a graph.
template <class ValueT>
class dynamic_parameter : public sycl::detail::compared_by_impl<dynamic_parameter<ValueT>> {
public:
  dynamic_parameter(const ValueT &initial)
      : m_impl(sycl::detail::make_parameter(sycl::detail::view_parameter(initial))) {}
  dynamic_parameter(const command_graph<> &, const ValueT &initial) : dynamic_parameter(initial) {}

  void update(const ValueT &value) {
    sycl::detail::set_parameter(*m_impl, sycl::detail::view_parameter(value));
  }

private:
  friend handler;
  friend sycl::detail::impl_access;

  void require_in(handler &group) const { sycl::detail::require_parameter(group, *m_impl); }
  void pass_to(handler &group, int index) const {
    sycl::detail::pass_parameter(group, index, m_impl);
  }

  std::shared_ptr<sycl::detail::parameter_impl> m_impl;
};

inline void execute_graph(handler &group, const command_graph<graph_state::executable> &graph) {
  group.ext_oneapi_graph(graph);
}
inline void execute_graph(queue target, const command_graph<graph_state::executable> &graph) {
  target.ext_oneapi_graph(graph);
}

} // namespace ext::oneapi::experimental

#define SHEAF_GRAPH_PROPERTY_OF(name)                                                              \
  template <ext::oneapi::experimental::graph_state State>                                          \
  struct is_property_of<ext::oneapi::experimental::property::graph::name,                          \
                        ext::oneapi::experimental::command_graph<State>> : std::true_type {};
SHEAF_GRAPH_PROPERTY_OF(no_cycle_check)
SHEAF_GRAPH_PROPERTY_OF(assume_buffer_outlives_graph)
SHEAF_GRAPH_PROPERTY_OF(updatable)
SHEAF_GRAPH_PROPERTY_OF(enable_profiling)
#undef SHEAF_GRAPH_PROPERTY_OF
template <>
struct is_property_of<ext::oneapi::experimental::property::node::depends_on,
                      ext::oneapi::experimental::node> : std::true_type {};
template <>
struct is_property_of<ext::oneapi::experimental::property::node::depends_on_all_leaves,
                      ext::oneapi::experimental::node> : std::true_type {};

} // namespace sycl

template <>
struct std::hash<sycl::ext::oneapi::experimental::node>
    : sycl::detail::handle_hash<sycl::ext::oneapi::experimental::node> {};
template <>
struct std::hash<sycl::ext::oneapi::experimental::dynamic_command_group>
    : sycl::detail::handle_hash<sycl::ext::oneapi::experimental::dynamic_command_group> {};
template <sycl::ext::oneapi::experimental::graph_state State>
struct std::hash<sycl::ext::oneapi::experimental::command_graph<State>>
    : sycl::detail::handle_hash<sycl::ext::oneapi::experimental::command_graph<State>> {};
template <class ValueT>
struct std::hash<sycl::ext::oneapi::experimental::dynamic_parameter<ValueT>>
    : sycl::detail::handle_hash<sycl::ext::oneapi::experimental::dynamic_parameter<ValueT>> {};
