// A queue adds its own order to a command's dependencies, picks its timeline, and knows what is
// left.
#pragma once

#include "runtime/core/command.hpp"
#include "runtime/core/device.hpp"

#include <array>

namespace sheaf::core {

enum class barrier {
  none,
  after_dependencies, ///< later commands wait for it
  after_everything    ///< and it waits for all earlier ones
};

/// Thread-safe. Its held commands keep it alive; its issued commands do not need it.
class queue : public std::enable_shared_from_this<queue> {
public:
  struct options {
    bool in_order = false;
    bool profiling = false;
    std::shared_ptr<mailbox> errors;
    /// A stream of the user's to run on, in order.
    timeline *adopted = nullptr;
    /// Keeps that stream alive, until the queue has gone and its work is done.
    std::shared_ptr<void> native{};
    backend::priority priority = backend::priority::normal;
  };

  queue(device &where, options chosen);
  queue(const queue &) = delete;
  queue &operator=(const queue &) = delete;
  ~queue();

  /// Issues the command if it can, and otherwise holds it. Never waits for earlier work. If it
  /// throws, the command does not exist; otherwise it takes `work`. Pass the result to `start`.
  command_ref admit(std::unique_ptr<operation> &work, const dependency_list &dependencies,
                    barrier kind = barrier::none);
  /// Sets an admitted command going. Separate from `admit`, so that no lock need be held.
  void start(const command_ref &admitted);
  command_ref submit(std::unique_ptr<operation> work, const dependency_list &dependencies);
  /// As `submit` with no dependencies and no hooks, for work on a stream that cannot be kept. Null
  /// if the command would have to be held.
  command_ref issue_if_ready(operation &work);

  /// Waits for the commands submitted so far.
  void wait();
  bool is_empty();

  // For in-order queues.
  /// The next command or wait follows `external`, in place of any that was set before.
  void follow_next(command_ref external);
  /// What `follow_next` set, or null once a command or wait has taken that event.
  command_ref external();
  /// The command that ends last. Null if nothing has been submitted.
  command_ref last();
  /// Has `earlier`'s errors delivered along with those of this queue's events.
  void share_errors_of(const command &earlier) {
    if (earlier.errors != errors && earlier.errors && errors) errors->follow(earlier.errors);
  }

  /// The stream for the user's own calls. From now on their work counts as part of the queue's.
  backend::native_handle expose_stream();
  /// The timeline for a host task's native calls. The host task must drain it.
  timeline &timeline_for_host_task();

  // For the scheduler.
  void issue_held(command &subject);
  void forget(std::uint64_t serial);

  device &where;
  const std::shared_ptr<mailbox> errors;
  /// From 1, for traces.
  const std::uint64_t number;

private:
  static constexpr unsigned most_timelines = 16;

  std::span<timeline *const> timelines() const noexcept {
    return {m_timelines.data(), m_timeline_count.load(std::memory_order_acquire)};
  }
  timeline &add_timeline(timeline &borrowed);
  timeline &choose_timeline(const dependency_list &dependencies);
  dependency_list implied_dependencies(bool is_on_stream, barrier kind);
  void drop_external();
  command_ref end_of(timeline &busy);
  fault undelivered_fault() const { return errors ? errors->undelivered_fault() : nullptr; }
  bool can_issue_after(const dependency_list &dependencies) const;
  void issue(command &subject, operation &work, const dependency_list &dependencies);
  command_ref make_command(const operation &work, const dependency_list &dependencies);
  std::unique_ptr<backlog> issue_at_once(command &fresh, operation &work,
                                         const dependency_list &dependencies);
  /// Null if the work has no such part, or gains nothing by it.
  command_ref issue_stream_part(operation &work, const dependency_list &dependencies);
  std::unique_ptr<backlog> hold(const command_ref &fresh, const operation &work,
                                const dependency_list &dependencies);
  /// Notes what later commands must follow.
  void record_order(const command_ref &admitted, bool is_issued, barrier kind);
  void track(const command_ref &subject, std::unique_ptr<backlog> pending);
  command_ref newest_tracked_before(std::uint64_t &serial);

  const bool m_in_order;
  const bool m_profiling;
  const bool m_is_adopted;
  const backend::priority m_priority;
  const std::shared_ptr<void> m_native;
  std::atomic<bool> m_is_exposed;

  /// Held from deciding a command's order until it is on its timeline.
  std::mutex m_mutex;
  std::array<timeline *, most_timelines> m_timelines{};
  std::atomic<unsigned> m_timeline_count = 0;
  unsigned m_next_timeline = 0;
  /// The command that the next command must follow, where the timeline would not ensure that.
  command_ref m_gate;
  command_ref m_external;
  std::atomic<bool> m_has_external = false;
  /// Commands with lower serials lie before a barrier, which the gate follows.
  std::uint64_t m_barrier_serial = 0;
  std::uint64_t m_next_serial = 0;

  /// The commands that have a backlog, by serial.
  std::mutex m_tracked_mutex;
  std::map<std::uint64_t, command_ref> m_tracked;
  std::atomic<bool> m_tracks_any = false;
};

} // namespace sheaf::core
