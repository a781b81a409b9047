// A command group as a graph keeps it, and the changes that can be made to it later.
#pragma once

#include "runtime/api/commands/handler.hpp"
#include "runtime/api/kernels/launch.hpp"

#include <sycl/ext/oneapi/experimental/graph.hpp>

namespace sycl::detail {

using index_list = std::vector<std::uint32_t>;

/// Guards every modifiable graph, and what belongs to one. It is recursive because dropping a
/// closure may drop a graph.
[[nodiscard]] std::unique_lock<std::recursive_mutex> lock_graphs();

/// An accessor. A graph does not keep its buffers alive.
struct graph_buffer {
  /// `lock` throws if the buffer has been destroyed.
  std::shared_ptr<buffer_impl> lock() const;

  std::weak_ptr<buffer_impl> buffer;
  accessor_identity identity;
  core::buffer_use use;
};

struct graph_step;

/// What a node does. It never changes, and is shared by the graphs that are made from the node.
struct graph_command {
  node_type type = node_type::empty;
  std::shared_ptr<core::operation> work;
  std::vector<graph_buffer> buffers;
  core::checked_group checked;
  /// Only for a sub-graph, whose buffers are listed above as well.
  std::shared_ptr<const std::vector<graph_step>> steps;
};

struct graph_step {
  std::shared_ptr<const graph_command> command;
  /// Indices into the list that holds this step.
  index_list after;
};

struct parameter_impl {
  std::vector<std::byte> bytes;
  /// A view of `bytes`.
  parameter_value value;
  /// Only for an accessor.
  std::weak_ptr<buffer_impl> buffer;
};

/// A dynamic parameter's part in one kernel.
struct parameter_binding {
  std::shared_ptr<parameter_impl> parameter;
  unsigned index;
  /// Where the value lies in the closure. A native kernel has no closure.
  std::vector<std::size_t> offsets{};
  /// The accessor that the parameter held when the kernel was described, if it is one.
  accessor_identity first_identity = 0;
};

/// The part of some dynamic local memory in one kernel.
struct local_memory_binding {
  std::shared_ptr<local_memory_impl> memory;
  /// Where its accessors lie in the closure, and which arguments of a native kernel it is.
  std::vector<std::size_t> offsets{};
  std::vector<unsigned> indices{};
};

/// A command group as it was described, with the changes that have been asked for since.
struct described_command {
  bool is_changeable() const { return !bindings.empty() || !local_memory.empty() || new_shape; }

  std::shared_ptr<const graph_command> original;
  /// The nodes whose events the group depends on.
  index_list awaited;
  std::vector<parameter_binding> bindings;
  std::vector<local_memory_binding> local_memory;
  std::optional<launch_shape> new_shape;
};

/// What a handler knows about graphs. Most groups have none.
struct graph_group {
  /// Set for a group that the explicit API describes, and does not submit.
  described_command *result = nullptr;
  const graph_impl *result_for = nullptr;
  /// Set if the group's command is a graph.
  std::shared_ptr<executable_impl> executable;
  std::vector<core::command_ref> recorded_events;
  std::vector<parameter_binding> bindings;
  std::vector<local_memory_binding> local_memory;
};

/// Takes the command out of a finished group. Throws if a graph cannot hold it. Leaves `awaited`
/// to the caller.
described_command take_command(handler_impl &group, bool may_use_buffers);

/// Throws unless a graph may use the buffer.
void check_buffer_for_graph(buffer_impl &buffer);

/// Fills in where each parameter's value lies in the group's kernel. Throws if the command cannot
/// have the parameters and the local memory that are bound to it.
void locate_parameters(handler_impl &group, described_command &subject);
/// The command with its parameters' present values, and its present range. `owner` is a queue of
/// the graph's device.
std::shared_ptr<const graph_command> apply_changes(const described_command &subject,
                                                   queue_impl &owner);
/// Throws if the kernel cannot run with that shape.
void set_shape(described_command &subject, launch_shape wanted, queue_impl &owner);

/// Reserves the block in `group`, at its present size, and writes its accessors into the closure.
void place_local_memory(const local_memory_binding &binding, handler &group, std::byte *closure);
std::size_t size_of(const local_memory_impl &subject);

/// The command's steps as they are now, for a sub-graph.
std::shared_ptr<const std::vector<graph_step>> steps_of(executable_impl &graph);

const char *name_of(node_type type);

} // namespace sycl::detail
