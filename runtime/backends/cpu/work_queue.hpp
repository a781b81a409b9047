// The tasks of one stream, and the rule for who runs them: whichever thread claims the queue.
//
// A thread that waits claims the queue first, so a short kernel never leaves the core that
// submitted it. Workers take only work that has waited for a few microseconds, and give the queue
// up to a waiter between tasks.
//
// Wherever two threads each write one atomic and then read the other's, both accesses are
// sequentially consistent, so that at least one of them notices.
#pragma once

#include "runtime/backends/cpu/runner.hpp"
#include "runtime/backends/cpu/task_list.hpp"

#include <cstring>
#include <memory>
#include <new>
#include <span>

namespace sheaf::backend::cpu {

class pool;

/// The number of tasks enqueued up to some point.
using ticket = std::uint64_t;

class work_queue : public std::enable_shared_from_this<work_queue> {
public:
  explicit work_queue(pool &threads) : m_pool(threads) {}

  /// Copies `payload` and makes a `Task` from the copy's address and `arguments`. One thread at a
  /// time.
  template <class Task, class... Arguments>
  void enqueue(std::span<const std::byte> payload, std::size_t payload_alignment,
               Arguments &&...arguments) {
    static_assert(alignof(Task) <= alignof(std::max_align_t));
    const auto slot = m_tasks.append(sizeof(Task), payload.size(), payload_alignment);
    if (!payload.empty()) std::memcpy(slot.payload, payload.data(), payload.size());
    task *const added = new (slot.task)
        Task(static_cast<const std::byte *>(slot.payload), std::forward<Arguments>(arguments)...);
    added->label = next_label;
    publish();
  }

  /// For the tasks that are enqueued from now on.
  work_label next_label;
  /// These blocks belong to the thread that enqueues. A launch reserves them when it is enqueued,
  /// so no task can fail.
  workspace launch_scratch, spare_group_memory;

  ticket enqueued() const noexcept { return m_enqueued.load(); }
  ticket done() const noexcept { return m_done.load(); }

  /// Runs tasks on this thread, or helps the thread that does, until `goal` is done. In a confined
  /// pool the caller only waits.
  void wait(ticket goal);

  // For tasks.
  pool &threads() const noexcept { return m_pool; }
  /// A waiter runs the tasks of `other`. A worker gets false, and leaves this queue until `other`
  /// moves on.
  bool pass_after(work_queue &other, ticket goal, runner &thread) noexcept;

  // For the pool.
  /// Whether there is work that nobody is running or about to run.
  bool needs_worker() const noexcept;
  runner *owner() const noexcept { return m_owner.load(); }
  bool try_claim(runner &thread) noexcept;
  /// Runs some tasks of a claimed queue, and releases it.
  void serve(runner &worker) noexcept;
  /// If true the queue was idle, and will announce itself to the pool with its next task.
  bool try_delist() noexcept;

private:
  static constexpr ticket never = ~ticket{0};

  void publish();
  void work_until(ticket goal, runner &waiter) noexcept;
  bool run_if_unowned(ticket goal, runner &waiter) noexcept;
  void watch_until(ticket goal) noexcept;
  bool help_owner(runner &owner, ticket goal, runner &waiter) noexcept;
  void sleep_towards(ticket goal) noexcept;
  bool run_next(runner &thread) noexcept;
  void release() noexcept;
  void request_wake_at(ticket goal) noexcept;
  void wake_sleepers() noexcept;

  pool &m_pool;
  task_list m_tasks;

  alignas(false_sharing_bytes) std::atomic<ticket> m_enqueued = 0;
  std::atomic<bool> m_listed = false;

  alignas(false_sharing_bytes) std::atomic<ticket> m_done = 0;
  std::atomic<runner *> m_owner = nullptr;
  std::atomic<int> m_waiters = 0;
  /// The pool's stall epoch when a worker last found the front task unable to run.
  std::atomic<std::uint64_t> m_stalled_in = 0;

  /// The earliest ticket that a sleeping thread or a stalled queue waits for.
  alignas(false_sharing_bytes) std::atomic<ticket> m_wake_at = never;
  std::atomic<int> m_sleepers = 0;
  futex_word m_wakeups = 0;
};

} // namespace sheaf::backend::cpu
