#include "runtime/checker/process.hpp"

#include "runtime/checker/blind_spots.hpp"
#include "runtime/checker/faults.hpp"
#include "runtime/checker/operations.hpp"
#include "runtime/checker/report.hpp"
#include "runtime/checker/threads.hpp"

#include <chrono>
#include <csignal>
#include <thread>

#include <dlfcn.h>
#include <unistd.h>

namespace sheaf::checker {
namespace {

/// A program that has read a stale value may abort before the command that it raced with has run.
constexpr std::chrono::seconds longest_wait_at_crash{2};

/// A child of `vfork` has another id, and must leave the memory that it shares alone.
pid_t g_process = 0;
/// Waiting for commands is in vain: they were under way at a fork, or have had their time.
constinit std::atomic<bool> g_has_stuck_commands = false;

void on_fatal_signal(int number) {
  end_checking_from_anywhere();
  std::raise(number);
}

void prepare_fork() {
  const bool may_flush = !inside_checker::is_set();
  const inside_checker inside;
  // Otherwise the child would find the parent's faults too.
  if (host_thread *const self = host_thread::current_if_any(); self && may_flush) self->flush();
  before_fork();
}

template <bool IsChild> void finish_fork() {
  const inside_checker inside;
  after_fork(IsChild);
  if (!IsChild) return;
  g_process = getpid();
  g_has_stuck_commands = are_commands_under_way();
}

void catch_fatal_signals() {
  struct sigaction action{};
  action.sa_handler = on_fatal_signal;
  action.sa_flags = SA_RESETHAND;
  for (const int number : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT})
    if (struct sigaction before{};
        sigaction(number, nullptr, &before) == 0 && before.sa_handler == SIG_DFL)
      sigaction(number, &action, nullptr);
}

bool sees_all_frees() {
  Dl_info own{}, first{};
  return dladdr(reinterpret_cast<void *>(&on_fatal_signal), &own) != 0 &&
         dladdr(dlsym(RTLD_DEFAULT, "free"), &first) != 0 && own.dli_fbase == first.dli_fbase;
}

[[gnu::constructor]] void start_checking() {
  const inside_checker inside;
  g_process = getpid();
  start_reporting();
  if (dlsym(RTLD_DEFAULT, abi::unchecked_parts_symbol))
    lose_sight_of_threads("part of this program was built without -fsanitize=sycl");
  else if (!sees_all_frees())
    lose_sight_of_threads("the program was linked without -fsanitize=sycl, or has its own 'free'");
  catch_fatal_signals();
  pthread_atfork(prepare_fork, finish_fork<false>, finish_fork<true>);
  sheaf_attach_checker(&runtime_listener());
}

/// Runs after the program's static destructors, and after the runtime has let its work finish.
[[gnu::destructor]] void end_at_exit() { end_checking(); }

} // namespace

void end_checking() {
  if (getpid() != g_process) return;
  const inside_checker inside;
  if (host_thread *const self = host_thread::current_if_any()) self->flush();
  report_suspects();
  finish_reporting();
}

void end_checking_abruptly() {
  if (getpid() != g_process) return;
  const auto deadline = std::chrono::steady_clock::now() + longest_wait_at_crash;
  while (!g_has_stuck_commands && are_commands_under_way() &&
         std::chrono::steady_clock::now() < deadline)
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  g_has_stuck_commands = are_commands_under_way();
  end_checking();
}

void end_checking_from_anywhere() {
  if (getpid() != g_process) return;
  // Inside the checker, this thread may hold any lock.
  if (!inside_checker::is_set()) {
    const inside_checker inside;
    end_checking_abruptly();
  } else if (has_reported()) {
    exit_now(status_with_faults);
  }
}

} // namespace sheaf::checker

void __sheaf_check_module(std::uint32_t version) noexcept {
  if (version > sheaf::abi::check_version)
    sheaf::checker::give_up("this program was built for version " + std::to_string(version) +
                            " of the checker, and libsheaf-check has version " +
                            std::to_string(sheaf::abi::check_version));
}
