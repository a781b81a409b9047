// The runtime's threads are guests in the program's process. They take none of its signals, and
// inherit nothing from the thread that happens to start them.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

namespace sheaf {

/// The cores that the process was given when it started, ascending. A launcher's binding counts,
/// and the pinning of single threads by the program or by OpenMP does not.
const std::vector<unsigned> &process_cores();

/// The system's own number, as debuggers and profilers show it.
using thread_id = int;

thread_id this_thread_id() noexcept;
bool is_main_thread() noexcept;
std::vector<thread_id> thread_ids();

struct thread_options {
  /// Zero for the usual size.
  std::size_t stack_bytes = 0;
  std::span<const unsigned> cores = process_cores();
};

/// Starts a detached thread. False if the system refuses it, or would not let it run: Windows holds
/// new threads back while a DLL's static objects are made or destroyed.
bool start_thread(const char *name, std::function<void()> body, thread_options options = {});

/// Windows ends all other threads before it destroys the static objects of DLLs.
bool other_threads_are_gone() noexcept;

/// While this object lives, the calling thread blocks the signals that are meant for the program,
/// and so does any thread that it starts, for good. Use it around driver calls that start threads.
class signals_blocked {
public:
  signals_blocked() noexcept;
  signals_blocked(const signals_blocked &) = delete;
  signals_blocked &operator=(const signals_blocked &) = delete;
  ~signals_blocked(); // NOLINT(performance-trivially-destructible): only on Windows

private:
  [[maybe_unused]] std::array<std::uint64_t, 16> m_before{};
};

/// While this object lives, threads that the calling thread starts may use all the process's cores,
/// even if the calling thread is pinned.
class unpinned {
public:
  unpinned();
  unpinned(const unpinned &) = delete;
  unpinned &operator=(const unpinned &) = delete;
  ~unpinned();

private:
  std::vector<unsigned> m_before;
};

} // namespace sheaf
