// Nodes, edges, and the explicit API.
#include "runtime/api/graphs/graph.hpp"

#include <algorithm>

namespace sycl {
namespace detail {
namespace {

std::atomic<std::uint64_t> graphs_made;

device_impl &member_of(const context &within, const device &where) {
  const context_impl &outer = *impl_access::get(within);
  outer.require_member("command_graph", where);
  return outer.worker_for(where);
}

void refuse_while_recording(const char *what, const graph_impl &graph) {
  if (graph.is_recording())
    fail(errc::invalid, what + std::string(": a queue is recording into this graph"));
}

/// Calls the user's function, so the lock is not held.
described_command describe_node(graph_impl &graph, const std::function<void(handler &)> &function) {
  queue describer = [&] {
    const auto lock = lock_graphs();
    return graph.list->describer();
  }();
  described_command result;
  describer.submit([&](handler &group) {
    graph_group &state = handler_impl::of(group).for_graph.make();
    state.result = &result;
    state.result_for = &graph;
    function(group);
  });
  if (result.original->type == node_type::ext_oneapi_barrier)
    fail(errc::invalid, "add: a barrier can only be recorded from a queue. Add an empty node with "
                        "property::node::depends_on_all_leaves instead");
  return result;
}

graph_api::node add_explicitly(graph_impl &graph, std::shared_ptr<command_choice> choice,
                               const property_list &properties) {
  namespace edges = graph_api::property::node;
  const auto lock = lock_graphs();
  refuse_while_recording("add", graph);
  index_list before = graph.edges_for(choice->active());
  for (const described_command &other : choice->commands)
    if (!std::ranges::is_permutation(graph.edges_for(other), before))
      fail(errc::invalid, "add: the functions of a dynamic_command_group must depend on the same "
                          "nodes, through their events and accessors");

  if (properties.has_property<edges::depends_on>()) {
    const auto named = properties.get_property<edges::depends_on>();
    for (const graph_api::node &each : named.get_dependencies())
      before.push_back(graph.list->member("depends_on", each).index);
  }
  if (properties.has_property<edges::depends_on_all_leaves>())
    for (const node_impl &each : graph.list->nodes)
      if (each.after.empty()) before.push_back(each.index);
  return graph.list->handle(graph.add(std::move(choice), before).index);
}

bool leads_to(const node_list &list, std::uint32_t from, std::uint32_t to) {
  if (list.nodes[from].after.empty() || list.nodes[to].before.empty()) return false;
  std::vector<bool> is_seen(list.nodes.size());
  for (index_list open{from}; !open.empty();) {
    const node_impl &next = list.nodes[open.back()];
    open.pop_back();
    for (const std::uint32_t later : next.after) {
      if (later == to) return true;
      if (!is_seen[later]) open.push_back(later);
      is_seen[later] = true;
    }
  }
  return false;
}

} // namespace

node_list::node_list(const context &within, const device &where)
    : within(within), where(member_of(within, where)), number(++graphs_made) {}

graph_api::node node_list::handle(std::uint32_t index) {
  return impl_access::make<graph_api::node>(
      std::shared_ptr<node_impl>(shared_from_this(), &nodes[index]));
}

std::vector<graph_api::node> node_list::handles(const index_list &indices) {
  std::vector<graph_api::node> all;
  all.reserve(indices.size());
  for (const std::uint32_t index : indices) all.push_back(handle(index));
  return all;
}

node_impl &node_list::member(const char *what, const graph_api::node &subject) const {
  node_impl &impl = *impl_access::get(subject);
  if (&impl.home != this)
    fail(errc::invalid, what + std::string(": the node belongs to another graph"));
  return impl;
}

void node_list::add_edge(std::uint32_t from, std::uint32_t to) {
  index_list &after = nodes[from].after, &before = nodes[to].before;
  // Either list would tell, and one of them may be long.
  if (after.size() < before.size() ? std::ranges::count(after, to)
                                   : std::ranges::count(before, from))
    return;
  after.push_back(to);
  before.push_back(from);
}

graph_step node_list::snapshot(std::uint32_t index) {
  const described_command &command = nodes[index].choice->active();
  return {command.is_changeable() ? apply_changes(command, *impl_access::get(describer()))
                                  : command.original,
          nodes[index].before};
}

queue &node_list::describer() {
  if (!m_describer) m_describer.emplace(within, handle_of(where));
  return *m_describer;
}

graph_impl::graph_impl(const context &within, const device &where, const property_list &properties)
    : list(std::make_shared<node_list>(within, where)),
      checks_cycles(!properties.has_property<graph_api::property::graph::no_cycle_check>()),
      may_use_buffers(
          properties.has_property<graph_api::property::graph::assume_buffer_outlives_graph>()) {}

graph_impl::~graph_impl() {
  const auto lock = lock_graphs();
  end_recording();
}

index_list graph_impl::edges_for(const described_command &command) const {
  index_list found = command.awaited;
  for (const auto &[buffer, identity, use] : command.original->buffers)
    if (const auto users = m_buffer_users.find(use.storage); users != m_buffer_users.end())
      for (const buffer_user &each : users->second)
        if ((use.writes || each.writes) && each.first < use.last && use.first < each.last)
          found.push_back(each.node);
  std::ranges::sort(found);
  found.erase(std::ranges::unique(found).begin(), found.end());
  return found;
}

node_impl &graph_impl::add(std::shared_ptr<command_choice> choice, const index_list &before) {
  const auto index = static_cast<std::uint32_t>(list->nodes.size());
  node_impl &added = list->nodes.emplace_back(node_impl{*list, index, std::move(choice)});
  for (const std::uint32_t earlier : before) list->add_edge(earlier, index);
  for (const described_command &command : added.choice->commands)
    for (const graph_buffer &accessed : command.original->buffers) {
      const core::buffer_use &use = accessed.use;
      std::vector<buffer_user> &users = m_buffer_users[use.storage];
      // Whatever follows this writer also follows the users that it covers.
      if (use.writes)
        std::erase_if(users, [&](const buffer_user &each) {
          return use.first <= each.first && each.last <= use.last;
        });
      users.push_back({use.first, use.last, use.writes, index});
    }
  return added;
}

described_command graph_impl::take(handler_impl &group) const {
  index_list awaited;
  if (group.for_graph.state)
    for (const core::command_ref &each : group.for_graph.state->recorded_events) {
      const recorded_node &earlier = *recorded_node::of(each.get());
      if (earlier.graph.lock().get() != this)
        fail(errc::invalid, "a command in a graph cannot depend on an event of another graph");
      awaited.push_back(earlier.index);
    }
  described_command taken = take_command(group, may_use_buffers);
  taken.awaited = std::move(awaited);
  return taken;
}

} // namespace detail

namespace ext::oneapi::experimental {

using sycl::detail::command_choice;
using sycl::detail::fail;
using sycl::detail::impl_access;
using sycl::detail::lock_graphs;

node_type node::get_type() const {
  const auto lock = lock_graphs();
  return m_impl->type();
}

std::vector<node> node::get_predecessors() const {
  const auto lock = lock_graphs();
  return m_impl->home.handles(m_impl->before);
}

std::vector<node> node::get_successors() const {
  const auto lock = lock_graphs();
  return m_impl->home.handles(m_impl->after);
}

node node::get_node_from_event(event recorded) { // NOLINT(performance-unnecessary-value-param)
  const auto *const found = sycl::detail::recorded_node::of(impl_access::get(recorded));
  const auto graph = found ? found->graph.lock() : nullptr;
  if (!graph) fail(errc::invalid, "get_node_from_event: the event belongs to no graph");
  const auto lock = lock_graphs();
  return graph->list->handle(found->index);
}

void node::reshape(const sheaf::abi::launch_geometry &geometry, unsigned dimensions,
                   bool has_groups) {
  const auto lock = lock_graphs();
  set_shape(m_impl->choice->active(), {geometry, dimensions, has_groups},
            *impl_access::get(m_impl->home.describer()));
}

dynamic_command_group::dynamic_command_group(
    const command_graph<> &graph, const std::vector<std::function<void(handler &)>> &groups)
    : m_impl(std::make_shared<command_choice>()) {
  sycl::detail::graph_impl &home = *impl_access::get(graph);
  m_impl->graph = home.list->number;
  if (groups.empty()) fail(errc::invalid, "a dynamic_command_group needs at least one function");
  for (const auto &function : groups) {
    const node_type type =
        m_impl->commands.emplace_back(sycl::detail::describe_node(home, function)).original->type;
    if (type != node_type::kernel && type != node_type::host_task)
      fail(errc::invalid, std::string("a dynamic_command_group holds kernels or host tasks, and "
                                      "one of these functions has the type ") +
                              sycl::detail::name_of(type));
    if (type != m_impl->commands.front().original->type)
      fail(errc::invalid, "a dynamic_command_group cannot mix kernels and host tasks");
  }
}

std::size_t dynamic_command_group::get_active_index() const {
  const auto lock = lock_graphs();
  return m_impl->active_index;
}

void dynamic_command_group::set_active_index(std::size_t index) {
  const auto lock = lock_graphs();
  if (index >= m_impl->commands.size())
    fail(errc::invalid, "set_active_index: the index is " + std::to_string(index) +
                            ", and the group has " + std::to_string(m_impl->commands.size()) +
                            " functions");
  m_impl->active_index = index;
}

command_graph<>::command_graph(const context &within, const device &where,
                               const property_list &properties)
    : m_impl(std::make_shared<sycl::detail::graph_impl>(within, where, properties)) {}
command_graph<>::command_graph(const device &where, const property_list &properties)
    : command_graph(where.get_platform().khr_get_default_context(), where, properties) {}
command_graph<>::command_graph(const queue &like, const property_list &properties)
    : command_graph(like.get_context(), like.get_device(), properties) {}

node command_graph<>::add(const property_list &properties) {
  return add_group([](handler &) {}, properties);
}

node command_graph<>::add_group(const std::function<void(handler &)> &function,
                                const property_list &properties) {
  auto choice = std::make_shared<command_choice>();
  choice->commands.push_back(sycl::detail::describe_node(*m_impl, function));
  return sycl::detail::add_explicitly(*m_impl, std::move(choice), properties);
}

node command_graph<>::add(const dynamic_command_group &choice, const property_list &properties) {
  if (impl_access::get(choice)->graph != m_impl->list->number)
    fail(errc::invalid, "add: the dynamic_command_group was made for another graph");
  return sycl::detail::add_explicitly(*m_impl, impl_access::get(choice), properties);
}

void command_graph<>::make_edge(const node &source, const node &destination) {
  const auto lock = lock_graphs();
  sycl::detail::refuse_while_recording("make_edge", *m_impl);
  sycl::detail::node_list &list = *m_impl->list;
  const std::uint32_t from = list.member("make_edge", source).index;
  const std::uint32_t to = list.member("make_edge", destination).index;
  if (from == to) fail(errc::invalid, "make_edge: a node cannot depend on itself");
  if (m_impl->checks_cycles && sycl::detail::leads_to(list, to, from))
    fail(errc::invalid, "make_edge: the edge would close a cycle");
  list.add_edge(from, to);
}

std::vector<node> command_graph<>::get_nodes() const {
  const auto lock = lock_graphs();
  std::vector<node> all;
  for (const auto &each : m_impl->list->nodes) all.push_back(m_impl->list->handle(each.index));
  return all;
}

std::vector<node> command_graph<>::get_root_nodes() const {
  const auto lock = lock_graphs();
  std::vector<node> roots = get_nodes();
  std::erase_if(roots, [](const node &each) { return !impl_access::get(each)->before.empty(); });
  return roots;
}

bool command_graph<>::empty() const {
  const auto lock = lock_graphs();
  return m_impl->list->nodes.empty();
}

} // namespace ext::oneapi::experimental
} // namespace sycl
