// Who is known to have finished what.
//
// Every queue and every host thread is a *line*, whose steps have rising serial numbers. The steps
// of an out-of-order queue do not follow each other, so each also belongs to a *chain* of steps
// that do, which is named after its first step. A clock says how far it knows a whole line, and how
// far beyond that it knows single chains.
#pragma once

#include <cstdint>
#include <deque>
#include <mutex>
#include <vector>

namespace sheaf::checker {

struct epoch {
  /// Zero for no line.
  std::uint64_t line = 0;
  /// Zero if the step follows all earlier steps of its line.
  std::uint64_t chain = 0;
  std::uint64_t serial = 0;

  bool operator==(const epoch &) const = default;
};

std::uint64_t new_line() noexcept;

class clock {
public:
  bool knows(const epoch &step) const noexcept;
  bool covers(const clock &other) const noexcept;

  void learn(const epoch &step);
  void learn(const clock &other);
  void forget_line(std::uint64_t line);

  /// By line, then by chain.
  const std::vector<epoch> &entries() const noexcept { return m_entries; }

private:
  void drop_what_lines_cover();

  std::vector<epoch> m_entries;
};

/// Lines whose owners have ended. A line stays in clocks for ever, so to go on with an old line
/// keeps clocks short. Thread-safe.
class spare_lines {
public:
  /// The last step of a line that is free for whoever `knows` so much. A new line has had no step.
  epoch take(const clock &knows);
  /// The line's next owner must know `end`.
  void give_back(const epoch &last, const epoch &end);

private:
  struct spare {
    epoch last, end;
  };

  std::mutex m_mutex;
  std::deque<spare> m_spares;
};

} // namespace sheaf::checker
