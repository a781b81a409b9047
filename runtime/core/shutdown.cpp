#include "runtime/core/shutdown.hpp"

#include "runtime/core/host_threads.hpp"
#include "runtime/core/outstanding.hpp"
#include "runtime/core/schedule.hpp"
#include "runtime/lowering/background.hpp"

#include <atomic>
#include <chrono>
#include <cstdlib>
#include <thread>

#include <pthread.h>
#include <unistd.h>

namespace sheaf::core {
namespace {

constexpr std::chrono::seconds longest_delay{5};
constexpr std::chrono::microseconds poll_interval{200};

/// Work that never ends delays the exit only once.
std::atomic<bool> has_given_up;

bool has_work() {
  if (schedule::current) schedule::current->release_all();
  // Host threads come first: they are what puts held commands on lanes.
  return host_threads_are_busy() || !work_in_flight(nullptr).poll();
}

/// Polls, because waits cannot give up.
void finish_work() {
  if (is_forked_child || has_given_up) return;
  lowering::announce_exit();
  const auto deadline = std::chrono::steady_clock::now() + longest_delay;
  while (has_work()) {
    if (std::chrono::steady_clock::now() > deadline) return has_given_up.store(true);
    std::this_thread::sleep_for(poll_interval);
  }
}

/// `exit` destroys its caller's thread-local objects before any static one, however new.
struct main_thread_guard {
  const bool is_main = gettid() == getpid();
  ~main_thread_guard() {
    if (is_main) finish_work();
  }
};

struct last_actions {
  std::mutex mutex;
  std::list<std::function<void()>> waiting;

  static last_actions &get() {
    static auto *const instance = [] {
      // Later than the driver's own handler, so it runs earlier.
      std::atexit([] { get().run(); });
      return new last_actions;
    }();
    return *instance;
  }

  void run() {
    if (is_forked_child || has_given_up) return;
    const std::lock_guard lock(mutex);
    for (const auto &action : waiting) try {
        action();
      } catch (const std::exception &) { // NOLINT(bugprone-empty-catch): a later use reports it
      }
  }
};

} // namespace

before_drivers_stop::before_drivers_stop(std::function<void()> action) {
  last_actions &all = last_actions::get();
  const std::lock_guard lock(all.mutex);
  m_entry = all.waiting.insert(all.waiting.end(), std::move(action));
}

before_drivers_stop::~before_drivers_stop() {
  last_actions &all = last_actions::get();
  const std::lock_guard lock(all.mutex);
  all.waiting.erase(m_entry);
}

void finish_work_at_exit() {
  [[maybe_unused]] static const bool is_registered = [] {
    pthread_atfork(nullptr, nullptr, [] { is_forked_child = true; });
    return std::atexit(finish_work) == 0;
  }();
  [[maybe_unused]] thread_local const main_thread_guard guard;
}

} // namespace sheaf::core
