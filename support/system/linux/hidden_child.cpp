#include "support/system/linux/hidden_child.hpp"

#include "support/process_wide.hpp"
#include "support/system/futex.hpp"
#include "support/system/threads.hpp"
#include "support/thread_sanitizer.hpp"

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <mutex>
#include <system_error>
#include <vector>

#include <sched.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

// Sanitizers intercept `clone`, and take it for a fork.
// NOLINTNEXTLINE(bugprone-reserved-identifier)
extern "C" int __clone(int (*function)(void *), void *stack, int flags, void *argument, ...);

namespace sheaf {

struct hidden_child::state {
  enum : std::uint32_t { starting, running, ended };

  void enter(std::uint32_t next) {
    thread_sanitizer::hand_over();
    phase = next;
    futex_wake(phase);
  }

  void await(std::uint32_t wanted) const {
    for (std::uint32_t seen = 0; (seen = phase) < wanted;) futex_wait(phase, seen);
    thread_sanitizer::take_over();
  }

  int end() const {
    if (phase == running) kill(-child, SIGKILL);
    await(ended);
    return status;
  }

  /// Valid while `starting`.
  const spawner *spawn = nullptr;
  const pid_t owner = getpid();
  futex_word phase = starting;
  int spawn_error = ECHILD;
  pid_t child = 0;
  int status = 0;
};

namespace {

using state = hidden_child::state;

struct registry : process_wide<registry> {
  std::mutex mutex;
  std::vector<std::weak_ptr<state>> children;
};

/// The process that last started a child. A forked process has only copies of its parent's records.
constinit std::atomic<pid_t> last_owner;
constinit std::atomic<pid_t> exiting_thread;

/// Runs after the destructors of everything that uses this library.
[[gnu::destructor]] void end_all_children() {
  if (last_owner != getpid()) return;
  registry &all = registry::get();
  const std::lock_guard lock(all.mutex);
  exiting_thread = gettid();
  for (const std::weak_ptr<state> &each : all.children)
    if (const auto child = each.lock(); child && child->owner == getpid()) child->end();
}

/// A raw system call, because the keeper and its thread must not both be inside a sanitizer.
[[clang::disable_sanitizer_instrumentation]] void reap(pid_t child, int *status) {
  while (syscall(SYS_wait4, child, status, __WALL, nullptr) < 0 && errno == EINTR) {
  }
}

int keep(void *argument) {
  state &shared = *static_cast<state *>(argument);
  prctl(PR_SET_NAME, "sheaf-keeper");
  // The program may ignore SIGCHLD, which would lose the status. The keeper has its own handlers,
  // and sanitizers, which would change the program's, do not intercept this spelling.
  sysv_signal(SIGCHLD, SIG_DFL);
  shared.spawn_error = (*shared.spawn)(shared.child);
  if (shared.spawn_error != 0) return 0;
  closefrom(0);
  shared.enter(state::running);
  reap(shared.child, &shared.status);
  return 0;
}

/// Valgrind ends a program that makes a clone like the keeper.
bool is_under_valgrind() {
  const char *const preloaded = std::getenv("LD_PRELOAD");
  return preloaded && std::strstr(preloaded, "vgpreload");
}

/// The keeper runs on this thread's stack and with its thread-local variables, such as `errno`.
[[clang::disable_sanitizer_instrumentation]] void lend_thread_to_keeper(state &shared) {
  // The keeper inherits this signal mask, so the program's handlers never run in it.
  sigset_t all;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, nullptr);
  alignas(16) char stack[64 << 10];
  const pid_t keeper =
      is_under_valgrind() ? -1 : __clone(keep, std::end(stack), CLONE_VM | CLONE_UNTRACED, &shared);
  if (keeper > 0) {
    reap(keeper, nullptr);
  } else {
    // An emulator has refused the clone. A child that can be seen is better than none.
    shared.spawn_error = (*shared.spawn)(shared.child);
    if (shared.spawn_error == 0) {
      shared.enter(state::running);
      reap(shared.child, &shared.status);
    }
  }
  shared.enter(state::ended);
}

} // namespace

hidden_child::hidden_child(const spawner &spawn) : m_state(std::make_shared<state>()) {
  registry &all = registry::get();
  std::unique_lock lock(all.mutex);
  if (exiting_thread != 0) {
    lock.unlock();
    stop_if_exiting();
    lock.lock();
  }
  last_owner = m_state->owner;
  m_state->spawn = &spawn;
  if (!start_thread("sheaf-keeper", [shared = m_state] { lend_thread_to_keeper(*shared); }))
    throw std::system_error(EAGAIN, std::generic_category());
  m_state->await(state::running);
  if (m_state->spawn_error != 0)
    throw std::system_error(m_state->spawn_error, std::generic_category());
  std::erase_if(all.children, [](const auto &each) { return each.expired(); });
  all.children.push_back(m_state);
}

int hidden_child::end() const { return m_state->end(); }

void hidden_child::stop_if_exiting() {
  while (exiting_thread != 0 && exiting_thread != gettid()) pause();
}

} // namespace sheaf
