#pragma once

#include "support/processor/instructions.hpp"

namespace sheaf {

/// Whether a thread flushes denormal operands and results to zero.
struct denormal_mode {
  static denormal_mode of_this_thread() noexcept { return {float_control() & flush_denormals}; }

  unsigned bits = 0;
};

/// While it lives, the thread rounds to nearest without traps, and treats denormals as given.
class float_environment {
public:
  explicit float_environment(denormal_mode mode) noexcept
      : m_saved(float_control()), m_changed(m_saved != (mode.bits | nearest_without_traps)) {
    if (m_changed) set_float_control(mode.bits | nearest_without_traps);
  }
  float_environment(const float_environment &) = delete;
  float_environment &operator=(const float_environment &) = delete;
  ~float_environment() {
    if (m_changed) set_float_control(m_saved);
  }

private:
  unsigned m_saved;
  bool m_changed;
};

} // namespace sheaf
