// Guesses what a kernel's launches cost. Timing the GPU would cost every launch two events, so the
// time between launches stands in.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>

namespace sheaf::cuda {

/// Thread-safe, though a race may lose a launch.
class launch_clock {
public:
  /// A launch is charged at most `most_ticks`, since the host may have been idle or at other work.
  explicit launch_clock(std::uint64_t most_ticks) : m_most_ticks(most_ticks) {}

  /// Notes a launch, and returns the cost of earlier ones. A burst is submitted far more quickly
  /// than it runs, so its cost shows only in the pause that follows it.
  std::uint64_t launch_at(std::uint64_t now) noexcept {
    constexpr auto relaxed = std::memory_order_relaxed;
    const std::uint64_t gap = now - m_last_ticks.exchange(now, relaxed);
    const std::uint64_t allowance = m_allowance.load(relaxed), cost = std::min(gap, allowance);
    m_allowance.store(m_most_ticks + (gap < m_most_ticks ? allowance - cost : 0), relaxed);
    return cost;
  }

private:
  const std::uint64_t m_most_ticks;
  std::atomic<std::uint64_t> m_last_ticks = 0;
  /// What the launches since the last pause may still be charged.
  std::atomic<std::uint64_t> m_allowance = 0;
};

} // namespace sheaf::cuda
