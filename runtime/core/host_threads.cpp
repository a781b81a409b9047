#include "runtime/core/host_threads.hpp"

#include "support/process_wide.hpp"
#include "support/system/futex.hpp"
#include "support/system/thread_states.hpp"
#include "support/system/threads.hpp"

#include <algorithm>
#include <bit>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <set>
#include <thread>

namespace sheaf::core {
namespace {

/// Tasks that compute must stall for one step for each surplus thread, so that they add threads
/// ever more slowly. Tasks that sleep add one at each step.
constexpr std::chrono::milliseconds stall_step{1};
constexpr std::size_t most_searched_jobs = 256;
constexpr std::chrono::seconds idle_lifetime{5};
/// Long enough that a loop of short kernels and small copies to the host finds a thread awake.
constexpr std::uint64_t spin_limit = ticks_in_us(50);

thread_local bool t_is_worker = false;

struct posted_job {
  std::function<void()> run;
  std::thread::id poster = std::this_thread::get_id();
};

class host_threads : public process_wide<host_threads> {
public:
  bool are_busy() {
    const unique_lock lock = lock_unless_abandoned();
    return lock && (!m_jobs.empty() || m_workers - m_idle > (t_is_worker ? 1 : 0));
  }

  void post(std::function<void()> job, urgency how) {
    std::unique_lock lock(m_mutex);
    if (how == urgency::at_once)
      m_jobs.push_front({std::move(job)});
    else
      m_jobs.push_back({std::move(job)});

    m_has_news.store(true, std::memory_order_relaxed);
    if (m_idle != 0 && m_jobs.size() > (m_has_spinner ? 1 : 0)) m_job_posted.notify_one();
    if (m_jobs.size() <= m_idle) return;
    if (how == urgency::at_once || lacks_workers())
      start_worker();
    else
      start_monitor();
    if (m_workers == 0) run_front(lock);
  }

  bool is_idle(thread_id thread) {
    const std::lock_guard lock(m_mutex);
    return m_jobs.empty() && m_sleepers.contains(thread);
  }

  bool run_stranded() {
    if (!m_was_refused) return false;
    unique_lock lock = lock_unless_abandoned();
    if (!lock) return false;
    if (m_jobs.size() > m_idle) start_worker();
    if (m_jobs.size() <= m_idle || !m_was_refused) return false;
    run_front(lock);
    return true;
  }

  /// The worker most likely waits for the last job that it posted. If that job had to queue behind
  /// all others, and those did the same, each would take a thread.
  void block_worker() noexcept {
    const std::lock_guard lock(m_mutex);
    ++m_blocked;
    const auto end = m_jobs.rbegin() + std::ptrdiff_t(std::min(m_jobs.size(), most_searched_jobs));
    if (const auto own = std::ranges::find(m_jobs.rbegin(), end, std::this_thread::get_id(),
                                           &posted_job::poster);
        own != end) {
      posted_job awaited = std::move(*own);
      m_jobs.erase(std::next(own).base());
      m_jobs.push_front(std::move(awaited));
    }
    if (m_jobs.size() > m_idle && lacks_workers()) start_worker();
  }

  void unblock_worker() noexcept {
    const std::lock_guard lock(m_mutex);
    --m_blocked;
  }

private:
  using unique_lock = std::unique_lock<std::mutex>;

  /// Even an idle worker takes the mutex, and Windows may have ended it there.
  unique_lock lock_unless_abandoned() {
    return other_threads_are_gone() ? unique_lock(m_mutex, std::try_to_lock) : unique_lock(m_mutex);
  }

  bool lacks_workers() const { return m_workers - m_blocked < m_usual_workers; }

  bool start(void (host_threads::*body)(unique_lock &)) {
    m_was_refused = !start_thread("sheaf-host", [this, body] {
      unique_lock lock(m_mutex);
      (this->*body)(lock);
    });
    return !m_was_refused;
  }

  /// The worker counts as idle from now on, so that the next job starts no needless worker.
  void start_worker() {
    if (!start(&host_threads::work)) return;
    ++m_workers;
    ++m_idle;
  }

  void start_monitor() { m_is_monitored = m_is_monitored || start(&host_threads::monitor); }

  void run_front(unique_lock &lock) {
    {
      const std::function<void()> job = std::move(m_jobs.front().run);
      m_jobs.pop_front();
      ++m_jobs_taken;
      lock.unlock();
      job();
    }
    lock.lock();
  }

  void spin_for_job(unique_lock &lock) {
    if (m_has_spinner || !m_jobs.empty()) return;
    m_has_spinner = true;
    m_has_news.store(false, std::memory_order_relaxed);
    lock.unlock();
    for (spin_budget budget(spin_limit); !lock && budget.spin();) {
      if (m_has_news.load(std::memory_order_relaxed))
        static_cast<void>(lock.try_lock());
      else
        std::this_thread::yield();
    }
    if (!lock) lock.lock();
    m_has_spinner = false;
  }

  /// False if the worker has been idle for long.
  bool await_job(unique_lock &lock, thread_id self) {
    if (!m_jobs.empty()) return true;
    m_sleepers.insert(self);
    const bool has_job =
        m_job_posted.wait_for(lock, idle_lifetime, [&] { return !m_jobs.empty(); });
    m_sleepers.erase(self);
    return has_job;
  }

  void work(unique_lock &lock) {
    t_is_worker = true;
    for (const thread_id self = this_thread_id(); await_job(lock, self);) {
      --m_idle;
      m_last_taker = self;
      if (m_jobs.size() - 1 > m_idle) start_monitor();
      run_front(lock);
      ++m_idle;
      spin_for_job(lock);
    }
    --m_idle;
    --m_workers;
  }

  void monitor(unique_lock &lock) {
    for (std::size_t stalled_steps = 0; m_jobs.size() > m_idle;) {
      const std::size_t taken = m_jobs_taken;
      const thread_id taker = m_last_taker;
      lock.unlock();
      std::this_thread::sleep_for(stall_step);
      const bool sleeps = std::has_single_bit(++stalled_steps) && is_asleep(taker);
      lock.lock();
      const bool has_moved = m_jobs_taken != taken || m_jobs.size() <= m_idle;
      const bool is_due = sleeps || stalled_steps + m_usual_workers > m_workers - m_blocked;
      if (is_due && !has_moved) start_worker();
      if (is_due || has_moved) stalled_steps = 0;
    }
    m_is_monitored = false;
  }

  const std::size_t m_usual_workers = std::max<std::size_t>(process_cores().size(), 4);
  std::mutex m_mutex;
  std::condition_variable m_job_posted;
  std::deque<posted_job> m_jobs;
  std::size_t m_jobs_taken = 0;
  std::size_t m_workers = 0;
  std::size_t m_idle = 0;
  std::size_t m_blocked = 0;
  thread_id m_last_taker = 0;
  std::set<thread_id> m_sleepers;
  bool m_is_monitored = false;
  /// The last attempt to start a thread failed.
  std::atomic<bool> m_was_refused = false;
  /// One idle worker will look at the jobs without being notified.
  bool m_has_spinner = false;
  std::atomic<bool> m_has_news = false;
};

} // namespace

void run_on_host_thread(std::function<void()> job, urgency how) {
  if (other_threads_are_gone()) return job();
  host_threads::get().post(std::move(job), how);
}

bool run_stranded_host_job() { return host_threads::get().run_stranded(); }

blocked_thread::blocked_thread() noexcept {
  if (t_is_worker) host_threads::get().block_worker();
}

blocked_thread::~blocked_thread() {
  if (t_is_worker) host_threads::get().unblock_worker();
}

bool is_idle_host_thread(thread_id thread) { return host_threads::get().is_idle(thread); }

bool host_threads_are_busy() { return host_threads::get().are_busy(); }

} // namespace sheaf::core
