// Decides from pairs of timings whether a rival is quicker than the code in use.
//
// The two timings of a pair are of neighbouring work, which may still differ, and either may
// include an interruption. So the rival has to win most pairs, and the total too.
#pragma once

#include <cstdint>

namespace sheaf::backend::cpu {

class match {
public:
  enum class verdict { open, rival_wins, rival_loses };

  /// A far slower rival loses as soon as it has wasted `patience` ticks.
  explicit match(std::uint64_t patience = 0) : m_patience(patience) {}

  verdict add(std::uint64_t holder_ticks, std::uint64_t rival_ticks) noexcept {
    m_holder_ticks += holder_ticks;
    m_rival_ticks += rival_ticks;
    ++(is_clearly_less(rival_ticks, holder_ticks) ? m_wins : m_losses);
    if (m_losses == losses_to_lose || m_rival_ticks > 2 * m_holder_ticks + m_patience)
      return verdict::rival_loses;
    if (m_wins < wins_to_win) return verdict::open;
    return m_rival_ticks < m_holder_ticks ? verdict::rival_wins : verdict::rival_loses;
  }

private:
  /// A rival that wins half the pairs wins one match in 75.
  static constexpr unsigned wins_to_win = 16, losses_to_lose = 6;

  static bool is_clearly_less(std::uint64_t ticks, std::uint64_t other) {
    return ticks + ticks / 16 < other;
  }

  std::uint64_t m_patience;
  std::uint64_t m_holder_ticks = 0, m_rival_ticks = 0;
  unsigned m_wins = 0, m_losses = 0;
};

} // namespace sheaf::backend::cpu
