// A command is what an event refers to. It takes one of these paths:
//
//   issued                      straight to a timeline; complete when its milestone is reached
//   held -> issued              once its dependencies are issued on its device, or complete
//   held -> running -> done     on the host
//   held -> done                it failed, or one that it needs did
//
// A complete command keeps nothing of its dependencies, so chains never form.
#pragma once

#include "runtime/core/operation.hpp"
#include "runtime/core/timeline.hpp"
#include "support/system/futex.hpp"
#include "support/system/recycled.hpp"

#include <chrono>
#include <utility>

namespace sheaf::core {

class command;
class device;
struct host_accessor_origin;

/// Counts references to a command.
class command_ref {
public:
  command_ref() = default;
  explicit command_ref(command *shared) noexcept;
  command_ref(const command_ref &other) noexcept : command_ref(other.m_command) {}
  command_ref(command_ref &&other) noexcept : m_command(other.detach()) {}
  command_ref &operator=(command_ref other) noexcept {
    std::swap(m_command, other.m_command);
    return *this;
  }
  ~command_ref();

  /// `detach` and `attach` move a count out of a reference, and back in.
  command *detach() noexcept { return std::exchange(m_command, nullptr); }
  static command_ref attach(command *counted) noexcept {
    command_ref result;
    result.m_command = counted;
    return result;
  }

  command *get() const noexcept { return m_command; }
  command *operator->() const noexcept { return m_command; }
  command &operator*() const noexcept { return *m_command; }
  explicit operator bool() const noexcept { return m_command != nullptr; }
  bool operator==(const command_ref &) const = default;

private:
  command *m_command = nullptr;
};

enum class need : bool {
  order,  ///< run after the dependency, whatever its outcome
  results ///< fail if the dependency failed
};

struct dependency {
  command_ref on;
  need needs = need::results;
};
using dependency_list = recycled_vector<dependency>;

/// What a command needs only while it is held, or has user objects left to destroy. It belongs to
/// the one thread that is moving the command on.
struct backlog {
  /// Null for a host accessor, which also has no queue.
  std::unique_ptr<operation> work;
  std::shared_ptr<queue> owner;
  std::uint64_t serial = 0;
  /// From `note_held`, or zero.
  moment noted = 0;
  dependency_list dependencies;
  /// The dependencies before this index are met.
  std::size_t next_dependency = 0;
  command *next_waiter = nullptr;
};

/// On the clock of the command's device.
struct command_times {
  std::uint64_t submit_ns = 0;
  // The markers are set if the command was issued, and the times if it ran on the host.
  std::unique_ptr<backend::marker> start, end;
  std::uint64_t start_ns = 0, end_ns = 0;
};

/// How a trace identifies a command. The numbers are zero unless a hook is attached.
struct command_stamp {
  std::uint64_t number = 0;
  std::uint64_t ticks = 0;
  const char *name = nullptr;
  std::uint32_t thread = 0;
};

class command final : public recycled<command> {
public:
  enum state_bit : std::uint32_t {
    running = 1U << 0,
    issued = 1U << 1,
    done = 1U << 2,
    /// Set from the start until the command's operation has been destroyed.
    has_user_objects = 1U << 3,
    is_being_cleaned = 1U << 4,
    has_sleepers = 1U << 5,
    /// It stands for a node of a graph, which `native` names. It is done, and never ran.
    is_recorded = 1U << 6,
    /// It is the submission of a graph that was finalized without profiling.
    hides_times = 1U << 7
  };

  static command_ref make(device *where, std::shared_ptr<mailbox> errors) {
    return command_ref::attach(new command(where, std::move(errors)));
  }

  bool has(std::uint32_t any_of) const noexcept { return (state() & any_of) != 0; }
  bool is_held() const noexcept { return !has(issued | done); }
  bool has_one_reference() const noexcept { return m_references.load() == 1; }
  bool is_known_complete() const noexcept;
  /// Whether the command's results are visible, or it has failed. Never blocks.
  bool poll() noexcept;
  /// As `poll`, for a query that the program makes.
  bool answer_query() noexcept;
  void wait_while_held() noexcept;
  /// False if the command is still held after `limit`, which is below a second.
  bool wait_while_held_for(std::chrono::nanoseconds limit) noexcept;
  /// Only for a command that has `times`.
  void wait_until_started() noexcept;
  void wait_for_results() noexcept;
  void wait_until_clean() noexcept;
  /// Null unless the command is known to have failed.
  fault failure() const;

  // For the scheduler.
  /// Only while no other thread can see it.
  void start_as(std::uint32_t bits) noexcept { m_state.store(bits, std::memory_order_relaxed); }
  /// Returns false if all of `bits` were already set.
  bool add_state(std::uint32_t bits) noexcept;
  void mark_clean() noexcept;
  /// False if this command is no longer held. Otherwise `waiter` comes back from `take_waiters`.
  bool add_waiter(const command_ref &waiter) noexcept;
  /// Call once, after the command has stopped being held. Appends the waiters in order of arrival.
  void take_waiters(std::vector<command_ref> &waiters);

  /// Null for a host accessor and a default-constructed event.
  device *const where;
  /// Null if nobody is told of its failure.
  const std::shared_ptr<mailbox> errors;
  command_stamp stamp;
  /// A `checker_note`.
  std::shared_ptr<void> checked;
  milestone end;
  std::unique_ptr<backlog> pending;
  std::unique_ptr<command_times> times;
  /// The native event that the command was made from, if any.
  std::shared_ptr<void> native;
  /// Read this through `failure`.
  fault own_failure;
  /// The command is, or was submitted behind, a host task or a host accessor, so it may be held for
  /// ever.
  bool is_up_to_user = false;
  /// The host accessor that the command is, or one that it was submitted behind. Usually null.
  std::shared_ptr<host_accessor_origin> behind_accessor;

private:
  friend command_ref;

  command(device *where, std::shared_ptr<mailbox> errors)
      : where(where), errors(std::move(errors)) {}

  std::uint32_t state() const noexcept {
    const std::uint32_t bits = m_state.load();
    thread_sanitizer::take_over();
    return bits;
  }
  template <class Condition>
  bool wait_until(const Condition &holds, const timespec *limit = nullptr) noexcept;

  std::atomic<std::uint32_t> m_references = 1;
  futex_word m_state = 0;
  /// A stack through `backlog::next_waiter`; points at this command once it has been taken.
  std::atomic<command *> m_waiters = nullptr;
};

inline command_ref::command_ref(command *shared) noexcept : m_command(shared) {
  if (shared) shared->m_references.fetch_add(1, std::memory_order_relaxed);
}

inline command_ref::~command_ref() {
  if (!m_command) return;
  thread_sanitizer::hand_over();
  // The only owner needs no locked instruction.
  if (thread_sanitizer::take_over_if(
          m_command->m_references.load(std::memory_order_acquire) == 1 ||
          m_command->m_references.fetch_sub(1, std::memory_order_acq_rel) == 1))
    delete m_command;
}

} // namespace sheaf::core
