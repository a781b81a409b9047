// The thread that makes variants. It exists only while it has jobs, and nothing ever joins it.
#pragma once

#include <functional>

namespace sheaf::jit {

/// Jobs run in turn, must not throw, and may be cut off anywhere by the end of the process.
/// Throws if the system refuses a thread.
void run_in_background(std::function<void()> job);

/// Runs `step` unless the process is exiting. For a step that calls a driver or the dynamic loader,
/// which `exit` would tear down while the step runs.
void unless_exiting(const std::function<void()> &step);

/// Waits for the running `unless_exiting` steps to end, and lets no other step begin.
void announce_exit();

} // namespace sheaf::jit
