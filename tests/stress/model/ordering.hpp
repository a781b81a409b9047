// Keeps a growing program free of races, by SYCL's rules alone.
//
// It works out what already orders a new step, and adds something only for each conflict that is
// left: a dependency, a barrier, a wait or a poll. So a program leans on every guarantee.
#pragma once

#include "tests/stress/model/program.hpp"
#include "tests/stress/random.hpp"

#include <bitset>

namespace model {

class ordering {
public:
  ordering(program &growing, stress::random &dice, std::optional<std::size_t> omission);

  /// Appends `next`, after whatever else it needs.
  void append(step next);

  /// From the next step until `end_hold`, that thread holds a host accessor and must not block.
  void begin_hold(unsigned thread);
  void end_hold() { m_may_block = true; }
  /// Lets USM and images be freed while commands still use them, as the runtime allows when no
  /// command waits for the host.
  void allow_early_release() { m_releases_early = true; }

private:
  using step_set = std::bitset<512>;

  /// What a thread can be sure of.
  struct knowledge {
    step_set returned;
    step_set complete;
  };
  struct record {
    knowledge after;
    /// Itself, and all that is complete before it starts.
    step_set implies;
  };
  enum conflict { ordered_by_buffer, needs_return, needs_completion, conflict_kinds };
  /// Two steps may meet in a buffer and in other memory too.
  using conflict_set = std::bitset<conflict_kinds>;

  conflict_set conflicts_of(const step &earlier, const step &next) const;
  bool may_release_early(const step &earlier, const step &next) const;
  void follow(unsigned thread, std::size_t earlier);
  step_set before(const step &next) const;
  void order_after(step &next, std::size_t earlier);
  void wait_for(unsigned thread, std::size_t earlier);
  void record_step(step next);

  program &m_program;
  stress::random &m_dice;
  const std::optional<std::size_t> m_omission;
  std::vector<record> m_records;
  std::vector<knowledge> m_threads;
  std::vector<bool> m_is_dropped;
  /// For the next step to be recorded.
  std::vector<std::size_t> m_turns;
  bool m_may_block = true;
  bool m_releases_early = false;
};

} // namespace model
