#pragma once

#include "runtime/core/queue.hpp"

namespace sheaf::core {

/// A base for operations that do something on a host thread before and after another operation.
class hosted_operation : public operation {
public:
  std::string describe() const final { return m_inner->describe(); }

protected:
  explicit hosted_operation(std::unique_ptr<operation> inner)
      : operation(*inner), m_inner(std::move(inner)) {
    runs_on = place::host_thread;
  }

  /// Returns when the inner operation is complete.
  void run_inner(queue &owner) {
    if (m_inner->runs_on != place::stream) return m_inner->run(owner);
    const auto line = owner.where.driver.make_stream();
    m_inner->enqueue(*line);
    line->synchronize();
  }

  const std::unique_ptr<operation> m_inner;
};

} // namespace sheaf::core
