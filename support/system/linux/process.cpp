#include "support/system/process.hpp"

#include <cerrno>
#include <csignal>
#include <cstdlib>

#include <pthread.h>
#include <unistd.h>

namespace sheaf {
namespace {

void (*abrupt_end_handler)() = nullptr;

void handle_once(int signal) {
  struct sigaction action{};
  if (sigaction(signal, nullptr, &action) != 0 || action.sa_handler != SIG_DFL) return;
  action.sa_handler = [](int caught) {
    abrupt_end_handler();
    raise(caught);
  };
  action.sa_flags = SA_RESETHAND;
  sigaction(signal, &action, nullptr);
}

} // namespace

int this_process_id() noexcept { return getpid(); }

const char *program_name() noexcept { return program_invocation_short_name; }

void in_forked_children(void (*handler)()) { pthread_atfork(nullptr, nullptr, handler); }

bool at_exit(exit_handler handler, void *data) { return on_exit(handler, data) == 0; }

bool when_exit_begins(exit_handler) { return false; }

void at_abrupt_end(void (*handler)()) {
  abrupt_end_handler = handler;
  std::at_quick_exit(handler);
  for (const int signal : {SIGABRT, SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGINT, SIGTERM})
    handle_once(signal);
}

void end_process_now(int status) noexcept { _exit(status); }

} // namespace sheaf
