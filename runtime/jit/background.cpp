#include "runtime/jit/background.hpp"

#include "runtime/backends/interface/error.hpp"
#include "support/process_wide.hpp"
#include "support/system/threads.hpp"

#include <atomic>
#include <deque>
#include <mutex>
#include <shared_mutex>

namespace sheaf::jit {
namespace {

struct background : process_wide<background> {
  std::mutex mutex;
  /// The first job is running.
  std::deque<std::function<void()>> jobs;

  std::shared_mutex step_mutex;
  std::atomic<bool> is_exiting = false;

  void work() {
    for (std::unique_lock lock(mutex); !jobs.empty(); jobs.pop_front()) {
      const std::function<void()> &job = jobs.front();
      lock.unlock();
      job();
      lock.lock();
    }
  }
};

} // namespace

void run_in_background(std::function<void()> job) {
  background &all = background::get();
  const std::lock_guard lock(all.mutex);
  if (all.jobs.empty() && !start_thread("sheaf-variants", [&all] { all.work(); }))
    throw backend::error(backend::failure::out_of_memory, "the system refuses a thread");
  all.jobs.push_back(std::move(job));
}

void unless_exiting(const std::function<void()> &step) {
  background &all = background::get();
  if (all.is_exiting.load()) return;
  const std::shared_lock lock(all.step_mutex);
  if (!all.is_exiting.load()) step();
}

void announce_exit() {
  background &all = background::get();
  all.is_exiting.store(true);
  const std::lock_guard all_steps_over(all.step_mutex);
}

} // namespace sheaf::jit
