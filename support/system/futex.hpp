// Waiting for another thread: spin briefly, then sleep in the kernel.
//
// std::atomic::wait is not used because it spins and yields by rules of its own, has no timeout,
// and makes unrelated waiters share a table. In MinGW's GCC 12 it also loses wake-ups, and so do
// the latches, barriers and semaphores that are built on it.
#pragma once

#include "support/processor/instructions.hpp"

#ifdef _WIN32
#include "support/system/windows/futex.hpp"
#else
#include "support/system/linux/futex.hpp"
#endif

#include <atomic>
#include <climits>
#include <cstdint>
#include <ctime>

namespace sheaf {

using futex_word = std::atomic<std::uint32_t>;

/// Sleeps unless `word` differs from `seen`. May return for no reason. False if `limit` ran out.
inline bool futex_wait(const futex_word &word, std::uint32_t seen,
                       const timespec *limit = nullptr) noexcept {
  return wait_on_word(word, seen, limit);
}

inline void futex_wake(futex_word &word, int threads = INT_MAX) noexcept {
  wake_by_word(word, threads);
}

/// How long a thread may still spin.
class spin_budget {
public:
  explicit spin_budget(std::uint64_t ticks) noexcept : m_ticks(ticks) {}

  /// Pauses once, or returns false if the budget is spent.
  bool spin() noexcept {
    const std::uint64_t now = ticks_now();
    if (m_start == 0) m_start = now;
    if (now - m_start >= m_ticks) return false;
    spin_pause();
    return true;
  }

  void renew() noexcept { m_start = 0; }

private:
  std::uint64_t m_ticks;
  std::uint64_t m_start = 0;
};

/// Two cache lines, because processors fetch them in pairs.
inline constexpr std::size_t false_sharing_bytes = 128;

} // namespace sheaf
