// One direction of a transform that the calling thread runs on host memory, for the C functions.
#pragma once

#include "libraries/math/dft/plan.hpp"

namespace sheaf::math::dft {

/// Several threads may run it at once.
class host_transform {
public:
  /// The data is interleaved, and no two elements of the output overlap.
  explicit host_transform(const problem &task);

  /// The pointers are to the arrays' starts.
  void run(void *input, void *output) const;

private:
  template <class Real> void run_as(Real *input, Real *output) const;

  problem m_task;
  /// What FFTW does. Its input is a dense copy, if `m_packs_input`.
  problem m_inner;
  bool m_packs_input;
  std::shared_ptr<plan> m_plan;
};

} // namespace sheaf::math::dft
