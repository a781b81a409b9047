// Estimates whether vector code would be faster, and at which width. Costs are in rough units of
// one simple scalar instruction.
#pragma once

#include "compiler/spmd/shape_analysis.hpp"
#include "compiler/spmd/target.hpp"

namespace sheaf::spmd {

/// Several registers for each value hide latency, until the values no longer fit in registers.
unsigned choose_lanes(const shape_analysis &shapes, const target &processor);

/// How many times faster than scalar code a work-item is expected to run.
double estimate_speedup(const shape_analysis &shapes, const target &processor);

} // namespace sheaf::spmd
