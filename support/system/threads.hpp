// The runtime's threads are guests in the program's process. They take none of its signals, and
// inherit nothing from the thread that happens to start them.
#pragma once

#include <csignal>
#include <functional>
#include <span>
#include <vector>

#include <sys/types.h>

namespace sheaf {

/// The cores that the process was given when it started, ascending. A launcher's binding counts,
/// and the pinning of single threads by the program or by OpenMP does not.
const std::vector<unsigned> &process_cores();

std::vector<pid_t> thread_ids();

struct thread_options {
  /// Zero for the system's default.
  std::size_t stack_bytes = 0;
  std::span<const unsigned> cores = process_cores();
};

/// Starts a detached thread. False if the system refuses it.
bool start_thread(const char *name, std::function<void()> body, thread_options options = {});

/// While this object lives, the calling thread blocks the signals that are meant for the program,
/// and so does any thread that it starts, for good. Use it around driver calls that start threads.
class signals_blocked {
public:
  signals_blocked() noexcept;
  signals_blocked(const signals_blocked &) = delete;
  signals_blocked &operator=(const signals_blocked &) = delete;
  ~signals_blocked();

  const sigset_t &mask_before() const noexcept { return m_before; }

private:
  sigset_t m_before;
};

} // namespace sheaf
