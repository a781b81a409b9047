#include "runtime/backends/cpu/work_queue.hpp"

#include "runtime/backends/cpu/pool.hpp"
#include "support/system/threads.hpp"
#include "support/thread_sanitizer.hpp"

namespace sheaf::backend::cpu {
namespace {

bool run_witnessed(task &work, work_queue &queue, runner &thread) noexcept {
  witness &tool = *work.label.seen_by;
  tool.began(work.label);
  const std::uint64_t start = ticks_now();
  const bool is_done = work.run(queue, thread);
  if (is_done) tool.ran(work.label, start, ticks_now());
  tool.ended();
  return is_done;
}

} // namespace
namespace {

/// After this many tasks a worker looks round, so that a busy queue cannot starve the others.
constexpr ticket tasks_per_turn = 64;

} // namespace

void work_queue::publish() {
  thread_sanitizer::hand_over();
  const ticket earlier = m_enqueued.load(std::memory_order_relaxed);
  m_enqueued.store(earlier + 1);
  if (other_threads_are_gone()) [[unlikely]] {
    // A worker may have been ended between its last task and its release of the queue.
    if (done() == earlier) m_owner.store(nullptr);
    return;
  }
  if (!m_listed.load() && !m_listed.exchange(true)) m_pool.list(shared_from_this());
  if (!m_pool.is_watched() && !owner()) m_pool.ensure_watched();
}

bool work_queue::try_delist() noexcept {
  if (done() != enqueued()) return false;
  m_listed.store(false);
  // If a task slipped in, the queue stays listed, unless its submitter is already listing it anew.
  return done() == enqueued() || m_listed.exchange(true);
}

bool work_queue::needs_worker() const noexcept {
  return done() < enqueued() && !owner() && m_waiters.load() == 0 &&
         m_stalled_in.load() != m_pool.stall_epoch();
}

bool work_queue::try_claim(runner &thread) noexcept {
  runner *nobody = nullptr;
  return m_owner.compare_exchange_strong(nobody, &thread);
}

void work_queue::release() noexcept {
  m_owner.store(nullptr);
  wake_sleepers();
}

bool work_queue::run_next(runner &thread) noexcept {
  thread_sanitizer::take_over();
  SHEAF_ASSERT(owner() == &thread && done() < enqueued());
  task &next = m_tasks.front();
  if (!(next.label.seen_by ? run_witnessed(next, *this, thread) : next.run(*this, thread)))
    return false;
  m_tasks.pop_front();
  thread_sanitizer::hand_over();
  const ticket reached = m_done.load(std::memory_order_relaxed) + 1;
  m_done.store(reached);
  if (reached >= m_wake_at.load()) {
    m_wake_at.store(never);
    wake_sleepers();
    m_pool.retry_stalled_queues();
  }
  return true;
}

void work_queue::serve(runner &worker) noexcept {
  // Reading `m_enqueued` only once leaves its cache line with the submitter.
  const ticket goal = std::min(enqueued(), done() + tasks_per_turn);
  while (done() < goal && m_waiters.load(std::memory_order_relaxed) == 0 && run_next(worker)) {
  }
  release();
}

void work_queue::wait(ticket goal) {
  SHEAF_ASSERT(goal <= enqueued());
  if (done() >= goal) return;
  if (m_pool.is_confined()) return watch_until(goal);
  const pool::borrowed_runner waiter(m_pool);
  waiter->on_kernel_stack([&] { work_until(goal, *waiter); });
}

void work_queue::work_until(ticket goal, runner &waiter) noexcept {
  // Only a thread that finds an owner has to ask it to give way.
  if (!run_if_unowned(goal, waiter)) {
    ++m_waiters;
    for (spin_budget budget(m_pool.waiter_spin_ticks()); done() < goal;) {
      runner *const current = owner();
      if (!current)
        run_if_unowned(goal, waiter);
      else if (help_owner(*current, goal, waiter))
        budget.renew();
      else if (!budget.spin())
        sleep_towards(goal);
    }
    --m_waiters;
  }
  if (done() < enqueued()) m_pool.ensure_watched();
}

bool work_queue::run_if_unowned(ticket goal, runner &waiter) noexcept {
  if (!try_claim(waiter)) return false;
  while (done() < goal) run_next(waiter);
  release();
  return true;
}

void work_queue::watch_until(ticket goal) noexcept {
  for (spin_budget budget(m_pool.waiter_spin_ticks()); done() < goal;)
    if (!budget.spin()) sleep_towards(goal);
}

bool work_queue::help_owner(runner &current, ticket goal, runner &waiter) noexcept {
  job &shared = current.own_job;
  if (!shared.try_enter()) return false;
  // The owner may have moved on to work that this thread has no reason to wait for.
  const bool is_awaited = owner() == &current && done() < goal;
  if (is_awaited) shared.help(waiter);
  shared.leave();
  return is_awaited;
}

void work_queue::sleep_towards(ticket goal) noexcept {
  const std::uint32_t seen = m_wakeups.load();
  ++m_sleepers;
  request_wake_at(goal);
  if (done() < goal && (owner() || m_pool.is_confined())) futex_wait(m_wakeups, seen);
  --m_sleepers;
}

void work_queue::request_wake_at(ticket goal) noexcept {
  ticket earliest = m_wake_at.load();
  while (goal < earliest && !m_wake_at.compare_exchange_weak(earliest, goal)) {
  }
}

void work_queue::wake_sleepers() noexcept {
  if (m_sleepers.load() == 0) return;
  ++m_wakeups;
  futex_wake(m_wakeups);
}

bool work_queue::pass_after(work_queue &other, ticket goal, runner &thread) noexcept {
  if (other.done() >= goal) return true;
  if (thread.kind == runner::role::waiter) {
    other.work_until(goal, thread);
    return true;
  }
  const std::uint64_t epoch = m_pool.stall_epoch();
  other.request_wake_at(goal);
  if (other.done() >= goal) return true;
  m_stalled_in.store(epoch);
  return false;
}

} // namespace sheaf::backend::cpu
