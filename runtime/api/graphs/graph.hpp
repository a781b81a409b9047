// A modifiable graph. Unless a function says otherwise, its caller holds `lock_graphs()`.
#pragma once

#include "runtime/api/graphs/commands.hpp"

#include <deque>
#include <map>

namespace sycl::detail {

namespace graph_api = ext::oneapi::experimental;

class node_list;

/// The commands of which a node runs one. Only a `dynamic_command_group` has several, and only
/// that can be shared by nodes.
struct command_choice {
  described_command &active() { return commands[active_index]; }

  std::vector<described_command> commands;
  std::size_t active_index = 0;
  /// The `node_list::number` of its graph.
  std::uint64_t graph = 0;
};

struct node_impl {
  node_type type() const { return choice->commands.front().original->type; }

  node_list &home;
  const std::uint32_t index;
  const std::shared_ptr<command_choice> choice;
  /// In the order in which the edges were made.
  index_list before{}, after{};
  /// The number of the queue that recorded it, or zero.
  std::uint64_t queue = 0;
};

/// The nodes of one graph. A `node` keeps the list alive, but does not keep a recording going.
class node_list : public std::enable_shared_from_this<node_list> {
public:
  node_list(const context &within, const device &where);

  graph_api::node handle(std::uint32_t index);
  std::vector<graph_api::node> handles(const index_list &indices);
  /// Throws, with `what` in front, unless the node is in this list.
  node_impl &member(const char *what, const graph_api::node &subject) const;
  /// Does nothing if the edge exists.
  void add_edge(std::uint32_t from, std::uint32_t to);

  /// The node as it is now, with indices into this list.
  graph_step snapshot(std::uint32_t index);
  /// A queue for handlers to describe commands with. Nothing is submitted to it.
  queue &describer();

  const context within;
  device_impl &where;
  /// From 1, and never reused.
  const std::uint64_t number;
  std::deque<node_impl> nodes;

private:
  std::optional<queue> m_describer;
};

class graph_impl : public std::enable_shared_from_this<graph_impl> {
public:
  graph_impl(const context &within, const device &where, const property_list &properties);
  graph_impl(const graph_impl &) = delete;
  graph_impl &operator=(const graph_impl &) = delete;
  /// Ends the recording, and takes the lock itself.
  ~graph_impl();

  /// The nodes that a new one with this command must follow, because of events and accessors.
  index_list edges_for(const described_command &command) const;
  node_impl &add(std::shared_ptr<command_choice> choice, const index_list &before);
  /// Takes a finished group's command, and the nodes of its events. Call it without the lock.
  described_command take(handler_impl &group) const;

  // Recording, in recording.cpp.
  bool is_recording() const;
  /// Throws unless the queue could begin.
  void check_queue(const char *what, const queue_impl &subject) const;
  void begin_recording(queue_impl &subject);
  void end_recording(queue_impl &subject);
  void end_recording();
  event record(queue_impl &from, described_command command, core::barrier kind);
  event event_of(std::uint32_t index);

  /// What the next command that is recorded from a queue must follow.
  struct queue_order {
    std::weak_ptr<queue_impl> queue;
    bool is_recording = false;
    /// The last node of an in-order queue, and the last barrier of another.
    std::optional<std::uint32_t> gate;
    std::optional<std::uint32_t> external;
    /// The nodes since the last barrier that followed everything.
    index_list unfenced;
  };

  const std::shared_ptr<node_list> list;
  const bool checks_cycles;
  const bool may_use_buffers;
  /// By the queue's number. An entry outlasts its recording, so that a second one goes on from it.
  std::map<std::uint64_t, queue_order> queues;

private:
  struct buffer_user {
    std::size_t first, last;
    bool writes;
    std::uint32_t node;
  };

  void release_buffers();

  /// The key only tells buffers apart.
  std::map<const core::buffer_storage *, std::vector<buffer_user>> m_buffer_users;
  /// The buffers that have no host accessors until the recording ends.
  std::vector<std::weak_ptr<buffer_impl>> m_recorded_buffers;
};

/// What the event of a recorded command refers to.
struct recorded_node {
  /// Null unless the command is a recorded one.
  static const recorded_node *of(const core::command *subject) {
    return subject && subject->has(core::command::is_recorded)
               ? static_cast<const recorded_node *>(subject->native.get())
               : nullptr;
  }

  std::weak_ptr<graph_impl> graph;
  std::uint32_t index;
};

} // namespace sycl::detail
