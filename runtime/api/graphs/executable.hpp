// An executable graph: the nodes of a modifiable one as they were, and their submissions.
#pragma once

#include "runtime/api/graphs/graph.hpp"
#include "runtime/core/replay.hpp"

namespace sycl::detail {

/// What a submission runs. An update makes a new version.
struct graph_version {
  /// Each comes after those that it follows, and none is a sub-graph.
  std::shared_ptr<const std::vector<graph_step>> steps;
  /// How the graph as a whole uses its buffers.
  std::vector<graph_buffer> buffers;
  std::shared_ptr<const core::replay_plan> plan;
};

/// Puts the nodes in order, and sub-graphs' steps in their place. Throws if there is a cycle.
/// `earlier` is the plan that this one replaces, or null.
graph_version make_version(const std::vector<graph_step> &nodes, device_impl &where,
                           const core::replay_plan *earlier);

/// A command that has been admitted, and that its queue has yet to start.
struct admitted_part {
  std::shared_ptr<core::queue> owner;
  core::command_ref command;
};

/// Admits each step as a command of its own, and appends those commands to `admitted`. Returns the
/// command that stands for the whole graph.
core::command_ref admit_expanded(handler_impl &group, const graph_version &version,
                                 std::vector<admitted_part> &admitted);

/// Thread-safe.
class executable_impl {
public:
  executable_impl(node_list &source, const property_list &properties);

  void update(node_list &source);
  void update(std::span<const graph_api::node> changed);
  /// The group's command is this graph.
  event submit(handler_impl &group);
  std::shared_ptr<const std::vector<graph_step>> steps();

  const context within;
  device_impl &where;

private:
  void require_updatable() const;
  const graph_version &current();
  core::command_ref admit(handler_impl &group);

  const bool m_is_updatable;
  const bool m_is_profiled;
  /// The graph that it was made from.
  const std::uint64_t m_origin;

  /// Recursive because a library's command, which runs when it is admitted, may submit more.
  std::recursive_mutex m_mutex;
  /// The graph of the latest whole-graph update, whose nodes stand for this graph's as well.
  std::uint64_t m_latest_source = 0;
  /// In the order in which they were added.
  std::vector<graph_step> m_nodes;
  graph_version m_version;
  bool m_is_version_outdated = false;
  /// The last submission, and the number of its queue.
  core::command_ref m_last;
  std::uint64_t m_last_queue = 0;
};

} // namespace sycl::detail
