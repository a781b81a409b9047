// The checker's start and end.
#pragma once

#include "runtime/core/checker.hpp"

namespace sheaf::checker {

core::checker &runtime_listener();

/// The process is about to end. Returns only if no fault has been found.
void end_checking();
/// As `end_checking`, for when the runtime has had no chance to let its work finish.
void end_checking_abruptly();
/// The same, on a thread that may be inside the checker.
void end_checking_from_anywhere();

} // namespace sheaf::checker
