#pragma once

#include "runtime/checker/report.hpp"

#include <span>

namespace sheaf::checker {

/// A SARIF 2.1.0 log.
std::string to_sarif(std::span<const finding> findings);

} // namespace sheaf::checker
