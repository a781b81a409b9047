#include "runtime/core/shutdown.hpp"

#include "runtime/core/deadlock.hpp"
#include "runtime/core/hooks.hpp"
#include "runtime/core/host_threads.hpp"
#include "runtime/core/outstanding.hpp"
#include "runtime/core/scheduler.hpp"
#include "runtime/jit/background.hpp"
#include "support/process_wide.hpp"
#include "support/system/process.hpp"
#include "support/system/threads.hpp"

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <thread>

namespace sheaf::core {
namespace {

using namespace std::chrono_literals;

// How long static objects are kept for work that is still running. They cannot be kept for ever,
// because a destructor may be what stops that work.
constexpr std::chrono::seconds grace_after_failure = 5s, grace_after_success = 15s;
/// Work that a static destructor has stopped ends within this time.
constexpr std::chrono::seconds time_to_stop = 1s;
constexpr auto poll_interval = 200us;

std::atomic<bool> has_made_queue, uses_driver;
/// Tells the work that follows from earlier work, which `exit` waits for, from the work of threads
/// that may never stop.
std::atomic<std::uint64_t> submissions_by_host_tasks;

/// The waiting that `exit` does. It comes before the first static destructor and after the last.
class ending : public process_wide<ending> {
public:
  using clock = std::chrono::steady_clock;

  /// Whether work was still under way when the last wait ended.
  bool has_given_up() const { return m_outcome != outcome::finished; }
  bool has_outlasted_static_objects() const { return m_has_outlasted_static_objects; }

  void finish_within(std::chrono::seconds grace) { finish_by(m_start + grace); }

  /// Static objects may have been destroyed since the last wait.
  void finish_all() {
    if (m_outcome == outcome::out_of_time) {
      finish_by(clock::now() + time_to_stop);
      m_has_outlasted_static_objects = m_outcome == outcome::out_of_time;
    }
    finish_by(clock::time_point::max());
  }

  /// Commands that wait for the host task that has called `exit` were never meant to run.
  bool leaves_work_undone() {
    return has_given_up() || (!running_command() && m_submitted_before.first_held());
  }

private:
  enum class outcome { finished, stuck, out_of_time };

  void finish_by(clock::time_point deadline) {
    m_outcome = wait_for_work(deadline);
    jit::announce_exit();
    if (!has_given_up() && !std::exchange(m_has_drained, true)) drain_all_timelines();
  }

  static bool is_work_under_way() {
    hooks::tell<&hook::before_exit>();
    // Host threads come first: they are what puts held commands on timelines.
    return run_stranded_host_job() || host_threads_are_busy() || has_unaided_work();
  }

  /// Polls, because waits cannot give up.
  outcome wait_for_work(clock::time_point deadline) {
    std::uint64_t submissions_seen = submissions_by_host_tasks.load();
    work_in_flight owed(nullptr);
    for (deadlock_watch watch; is_work_under_way(); std::this_thread::sleep_for(poll_interval)) {
      // A static object's destructor may yet wake a host task that nothing else can.
      if (other_threads_are_gone() || watch.is_certain()) return outcome::stuck;
      if (clock::now() - m_start < grace_after_failure) continue;
      if (owed.poll()) {
        const std::uint64_t submissions = submissions_by_host_tasks.load();
        if (std::exchange(submissions_seen, submissions) == submissions) break;
        owed = work_in_flight(nullptr);
      } else if (clock::now() > deadline) {
        return outcome::out_of_time;
      } else if (!std::exchange(m_has_told, true)) {
        std::fputs("sheaf: the program has ended, and waits for the work that it submitted\n",
                   stderr);
      }
    }
    return outcome::finished;
  }

  const clock::time_point m_start = clock::now();
  work_in_flight m_submitted_before{nullptr};
  outcome m_outcome = outcome::finished;
  bool m_has_outlasted_static_objects = false, m_has_drained = false, m_has_told = false;
};

bool has_work_to_finish() { return has_made_queue.load() && !is_forked_child; }

void before_static_objects(int status, void *) {
  if (has_work_to_finish())
    ending::get().finish_within(status == 0 ? grace_after_success : grace_after_failure);
}

void before_drivers(int status, void *) {
  before_static_objects(status, nullptr);
  if (!has_work_to_finish()) return;
  if (status == 0 && uses_driver.load()) ending::get().finish_all();
  mailbox::run_all_due_checks();
}

void have_last_word(int status, void *) {
  if (!has_work_to_finish()) return;
  ending &end = ending::get();
  status == 0 ? end.finish_all() : end.finish_within(grace_after_failure);
  mailbox::report_all_unheard();
  const char *const loss = end.leaves_work_undone() ? "ended before its commands could finish"
                           : end.has_outlasted_static_objects()
                               ? "destroyed its static objects while its commands still ran"
                               : nullptr;
  if (loss) std::fprintf(stderr, "sheaf: the program %s\n", loss);
  if (status != 0 || !(loss || has_unheard_error.load())) return;
  std::fflush(nullptr);
  end_process_now(EXIT_FAILURE);
}

/// `exit` destroys its caller's thread-local objects before any static object, however new.
struct main_thread_guard {
  const bool is_main = is_main_thread();
  ~main_thread_guard() {
    if (!is_main || !has_work_to_finish()) return;
    ending::get().finish_within(grace_after_failure);
    // The newest handler runs first, and unlike this destructor it is told the status.
    if (ending::get().has_given_up()) at_exit(before_static_objects);
  }
};

/// The system runs `before_static_objects` first by itself, so no trick is needed.
bool is_told_of_exit = false;

void guard_main_thread() {
  if (!is_told_of_exit) [[maybe_unused]]
    thread_local const main_thread_guard guard;
}

/// This handler is older than the program's static objects, so it runs after their destructors.
[[gnu::constructor]] void prepare_for_exit() {
  at_exit(have_last_word);
  is_told_of_exit = when_exit_begins(before_static_objects);
  guard_main_thread();
}

struct last_actions {
  std::mutex mutex;
  std::list<std::function<void()>> waiting;

  static last_actions &get() {
    static auto *const instance = [] {
      // Registered later than the driver's own handler, so it runs earlier.
      at_exit([](int, void *) { get().run(); });
      return new last_actions;
    }();
    return *instance;
  }

  void run() {
    if (is_forked_child || ending::get().has_given_up()) return;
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

void finish_work_at_exit(bool needs_driver) {
  if (needs_driver) uses_driver.store(true);
  [[maybe_unused]] static const bool is_registered = [] {
    in_forked_children([] { is_forked_child = true; });
    has_made_queue.store(true);
    return at_exit(before_drivers);
  }();
  guard_main_thread();
}

// Any thread may call `exit`, and has no guard unless it is the main thread. So a handler must be
// newer than the static objects that work uses. Handlers cannot be removed, hence the limit.
void note_submission() {
  constexpr unsigned most_handlers = 256;
  static std::atomic<unsigned> handlers;
  if (handlers.load(std::memory_order_relaxed) < most_handlers && !is_told_of_exit) {
    ++handlers;
    at_exit(before_static_objects);
  }
  if (running_command()) ++submissions_by_host_tasks;
}

} // namespace sheaf::core
