// Where ordinary submissions, queues and events meet graphs.
#pragma once

#include "runtime/api/objects.hpp"

namespace sycl::detail {

struct graph_group;
struct handler_impl;

/// A handler's `graph_group`, which is made on first use.
struct graph_group_holder {
  struct deleter {
    void operator()(graph_group *state) const noexcept;
  };

  graph_group &make();

  std::unique_ptr<graph_group, deleter> state;
};

void depend_on_recorded(handler_impl &group, core::command_ref recorded);

/// For a finished group that has a `graph_group`, or whose queue may be recording. Returns nothing
/// if the group is an ordinary one after all.
std::optional<event> submit_with_graphs(handler_impl &group);

/// Whether each node of a graph is a command of its own: for the checker, which must see the
/// edges, and for a forced schedule.
bool are_graphs_expanded() noexcept;
/// While graphs are expanded, this keeps other commands from coming between the nodes.
[[nodiscard]] std::unique_lock<std::recursive_mutex> lock_admission();

[[noreturn]] void fail_for_recorded(const char *what);
/// Throws if the command is a recorded one, which never runs.
inline void refuse_recorded(const char *what, const core::command *subject) {
  if (subject && subject->has(core::command::is_recorded)) [[unlikely]]
    fail_for_recorded(what);
}

// For an in-order queue that is recording.
std::optional<event> last_recorded_event(queue_impl &recording);
void follow_recorded_event(queue_impl &recording, const core::command &external);

} // namespace sycl::detail
