// Threads for cooperative launches. The pool's workers will not do: they help a launch only if
// they happen to be free, and here every group waits for all the others.
#pragma once

#include "runtime/backends/cpu/runner.hpp"
#include "support/system/threads.hpp"

#include <condition_variable>
#include <mutex>

namespace sheaf::backend::cpu {

/// Thread-safe, and never destroyed. It runs one launch at a time.
class crew {
public:
  explicit crew(std::span<const unsigned> cores) : m_cores(cores.begin(), cores.end()) {}

  /// Readies that many threads, and returns a block of `bytes` that is the caller's during `run`.
  /// Throws if the system refuses either.
  std::shared_ptr<workspace> prepare(unsigned helpers, std::size_t bytes);
  /// Calls `part(0)` itself, and `part(1)` to `part(helpers)` on other threads, all at once.
  void run(unsigned helpers, const std::function<void(unsigned)> &part) noexcept;

private:
  void serve(unsigned number, std::uint64_t round) noexcept;

  const std::vector<unsigned> m_cores;
  std::mutex m_turn;

  std::mutex m_mutex;
  std::condition_variable m_started, m_finished;
  std::shared_ptr<workspace> m_memory;
  unsigned m_threads = 0;
  std::uint64_t m_round = 0;
  unsigned m_wanted = 0, m_running = 0;
  const std::function<void(unsigned)> *m_part = nullptr;
};

} // namespace sheaf::backend::cpu
