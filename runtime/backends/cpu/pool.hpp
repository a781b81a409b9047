// The threads that run the CPU's queues.
//
// With N cores there are N - 1 workers, because the thread that waits for the result is the Nth.
// A reserve worker stands in while nobody waits. All start on first need.
//
// A sub-device's pool is confined to its cores. A thread that waits may be on any core, so it runs
// nothing, and there are N workers and no reserve.
//
// An idle worker spins for a moment, then sleeps. While any worker spins, submitting needs no
// system call. Spinners watch the board, where jobs worth sharing are posted. One of them, the
// scout, also looks at the queues, and does so seldom, since each look takes cache lines from a
// submitter.
#pragma once

#include "runtime/backends/cpu/crew.hpp"
#include "runtime/backends/cpu/work_queue.hpp"

#include <mutex>
#include <vector>

namespace sheaf::backend::cpu {

/// Never destroyed once it has threads.
class pool {
public:
  explicit pool(unsigned threads);
  /// A confined pool.
  pool(unsigned threads, std::span<const unsigned> cores);

  bool is_confined() const noexcept { return m_is_confined; }
  const std::vector<unsigned> &cores() const noexcept { return m_cores; }
  crew &cooperators() noexcept { return m_crew; }
  /// Starts a worker if there is none. False if the system refuses the thread.
  bool has_worker() noexcept;

  unsigned size() const noexcept { return m_size; }
  std::uint64_t waiter_spin_ticks() const noexcept;

  /// Runs `work` with whatever help is worth having. Returns an estimate of `expected_ticks` for
  /// next time, or zero.
  std::uint64_t run(loop work, runner &owner) noexcept;

  void list(std::shared_ptr<work_queue> queue);
  bool is_watched() const noexcept { return m_spinning.load() != 0; }
  /// Makes sure that a worker will look at the queues: at once, unless all workers are busy.
  void ensure_watched() noexcept {
    if (!is_watched()) wake(1);
  }

  /// Changes whenever a queue that was waiting for another may be able to go on.
  std::uint64_t stall_epoch() const noexcept { return m_stall_epoch.load(); }
  void retry_stalled_queues() noexcept;

  /// Makes the calling thread one of the pool's runners for the length of a wait.
  class borrowed_runner {
  public:
    explicit borrowed_runner(pool &lender);
    borrowed_runner(const borrowed_runner &) = delete;
    borrowed_runner &operator=(const borrowed_runner &) = delete;
    ~borrowed_runner();

    runner &operator*() const noexcept { return *m_runner; }
    runner *operator->() const noexcept { return m_runner; }

  private:
    pool &m_lender;
    runner *m_runner = nullptr;
    bool m_is_spare = false;
  };

private:
  struct listing {
    std::shared_ptr<work_queue> queue;
    // As of the scout's last look.
    ticket enqueued = 0;
    const job *open_job = nullptr;
    std::uint64_t job_serial = 0;
  };

  struct findings {
    std::shared_ptr<work_queue> claimed;
    job *wants_help = nullptr;
    bool activity = false;
  };

  void post(job &shared, unsigned helpers) noexcept;
  void wake(unsigned workers) noexcept;
  bool start_worker(unsigned seat) noexcept;
  void call_reserve() noexcept;
  runner *take_spare();

  [[noreturn]] void work(runner &self) noexcept;
  [[noreturn]] void stand_in(runner &self) noexcept;
  void spin_for_work(runner &self) noexcept;
  template <class Action> void while_busy(const Action &action) noexcept;
  findings look_at_queues(runner &scout) noexcept;
  bool anything_unattended() noexcept;
  void delist_idle_queues() noexcept;
  void sleep() noexcept;

  const unsigned m_size;
  const bool m_is_confined = false;
  const std::vector<unsigned> m_cores;
  crew m_crew{m_cores};

  alignas(false_sharing_bytes) std::atomic<job *> m_board = nullptr;
  std::atomic<bool> m_has_scout = false;

  // A worker counts as spinning from the moment that someone decides to wake it.
  alignas(false_sharing_bytes) std::atomic<unsigned> m_spinning = 0;
  std::atomic<unsigned> m_asleep = 0;
  std::atomic<unsigned> m_unstarted;
  futex_word m_wake_tokens = 0;
  std::atomic<std::uint64_t> m_stall_epoch = 1;

  enum reserve_state : std::uint32_t { reserve_unstarted, reserve_asleep, reserve_called };
  futex_word m_reserve = reserve_unstarted;

  alignas(false_sharing_bytes) std::atomic<int> m_waiters = 0;
  /// Belongs to the waiter that raised `m_waiters` from zero, which so needs no lock.
  runner *m_first_waiter = nullptr;
  std::mutex m_spares_mutex;
  runner *m_spares = nullptr;

  alignas(false_sharing_bytes) std::mutex m_listed_mutex;
  std::vector<listing> m_listed;
  std::size_t m_next_listed = 0;
};

} // namespace sheaf::backend::cpu
