#include "runtime/lowering/background.hpp"

#include <csignal>
#include <deque>
#include <mutex>
#include <thread>

#include <pthread.h>

namespace sheaf::lowering {
namespace {

struct background {
  std::mutex mutex;
  /// The first is running.
  std::deque<std::function<void()>> jobs;

  std::mutex step_mutex;
  bool is_exiting = false;

  static background &get() {
    static auto *const instance = new background;
    return *instance;
  }

  void work() {
    // The program's handlers do not expect this thread.
    sigset_t signals;
    sigfillset(&signals);
    pthread_sigmask(SIG_BLOCK, &signals, nullptr);
    pthread_setname_np(pthread_self(), "sheaf-variants");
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
  if (all.jobs.empty()) std::thread(&background::work, &all).detach();
  all.jobs.push_back(std::move(job));
}

void unless_exiting(const std::function<void()> &step) {
  background &all = background::get();
  const std::lock_guard lock(all.step_mutex);
  if (!all.is_exiting) step();
}

void announce_exit() {
  background &all = background::get();
  const std::lock_guard lock(all.step_mutex);
  all.is_exiting = true;
}

} // namespace sheaf::lowering
