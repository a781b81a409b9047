// Finds what would make a kernel wrong, or impossible to express, if its work-items ran in step.
#pragma once

#include "compiler/spmd/shape_analysis.hpp"

#include <string>

namespace sheaf::spmd {

/// Completes "the kernel stays scalar because ...". Empty if nothing stands in the way.
std::optional<std::string> find_obstacle(const shape_analysis &shapes);

} // namespace sheaf::spmd
