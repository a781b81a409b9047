// A command group while it is being described.
#pragma once

#include "runtime/api/graphs/submission.hpp"
#include "runtime/api/memory/buffer.hpp"

#include <unordered_map>

namespace sycl::detail {

using ext::oneapi::experimental::node_type;

struct kernel_settings;

struct handler_impl {
  struct requirement {
    std::shared_ptr<buffer_impl> buffer;
    accessor_identity identity;
    std::uint32_t flags;
    core::device *space;
    /// Where the buffer starts in `space`.
    sheaf::backend::strided_memory memory;
  };

  /// An accessor in the closure that the group did not require when the closure was copied.
  struct unbound_accessor {
    accessor_identity identity;
    std::size_t offset_bytes;
    void **first;
  };

  static handler_impl &of(handler &group) noexcept {
    return *std::launder(reinterpret_cast<handler_impl *>(group.m_storage));
  }

  /// The group whose closure this thread is copying, if any.
  static handler_impl *copying() noexcept;
  /// Calls `use` with a handler that is never submitted.
  template <class Use> static void with_handler(queue_impl &owner, const Use &use) {
    handler group(owner);
    use(group);
  }

  explicit handler_impl(queue_impl &owner) : owner(owner) {}

  /// Adds the accessor, unless the group has it.
  requirement &require(const buffer_access &access);
  static void move_to_host(requirement &subject);

  /// Throws if the group has its command already. Without a type, no graph can hold the command.
  void set_work(std::unique_ptr<core::operation> command, std::optional<node_type> type = {});

  kernel_settings &make_settings();
  core::checked_group &make_checked();

  /// Null unless the group requires the accessor.
  requirement *find(accessor_identity identity) noexcept;
  /// Call once the whole group is known. Throws if the closure holds an unrequired accessor.
  void finish();
  /// As `core::queue::admit`.
  core::command_ref admit();
  /// The same, while a hook is attached.
  core::command_ref admit_observed();

  // The closure holds the accessors that are copied between `begin_closure` and `end_closure`.
  void begin_closure() noexcept;
  /// Throws, and drops the command, if the closure holds an accessor that it can never use.
  void end_closure(bool may_use_local_memory);

  queue_impl &owner;
  sheaf::recycled_vector<requirement> requirements;
  /// The places of the first `indexed_requirements`. Null unless there are many.
  std::unique_ptr<std::unordered_map<accessor_identity, std::uint32_t>> requirement_places;
  core::dependency_list dependencies;
  std::unique_ptr<core::operation> work;
  /// Null in most groups.
  std::shared_ptr<kernel_settings> settings;
  /// Set by a sycl::stream, whose output is part of the command.
  std::function<void(std::unique_ptr<core::operation> &)> wrap_work;
  /// Called once the command has its place in the queue.
  std::function<void()> after_admission;
  /// Null unless the checker watches.
  std::unique_ptr<core::checked_group> checked;
  core::barrier barrier = core::barrier::none;
  std::size_t local_bytes = 0;
  /// Completes `work` with what the group was told after its command, and binds the late accessors.
  void (*finish_work)(handler_impl &) = nullptr;
  std::vector<unbound_accessor> unbound;
  std::uint32_t indexed_requirements = 0;
  bool uses_root_sync = false;
  /// As `backend::kernel::disturbs_host`.
  bool disturbs_host = false;
  bool holds_foreign_accessor = false;
  bool holds_local_accessor = false;
  /// The group depends on a command that was submitted, and not recorded.
  bool follows_event = false;
  std::optional<node_type> kind;
  graph_group_holder for_graph;
};

/// Makes the group's command hold the mutexes of its buffers while it runs. The command takes the
/// buffers' data from the host once it has the mutexes, and puts its results back before it unlocks
/// them.
void hold_user_mutexes(handler_impl &group);

/// Calls a native command of the user's, and returns an operation that replays what the call did.
/// Null for any other operation, and where the driver has no graphs.
std::shared_ptr<core::operation> record_native_command(const std::shared_ptr<core::operation> &work,
                                                       device_impl &where);

} // namespace sycl::detail
