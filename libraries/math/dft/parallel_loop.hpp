// The threads on which FFTW runs. All transforms share them, and they sleep as soon as they are
// idle, so they take no core from Sheaf's workers between transforms.
#pragma once

#include <functional>

namespace sheaf::math::dft {

/// Calls `body` for each index below `count`, on this thread and up to `count - 1` others. `body`
/// may start loops of its own, and does not throw.
void parallel_loop(int count, const std::function<void(int)> &body);

/// Lets loops use this many threads from now on, their callers among them.
void provide_threads(unsigned count);

} // namespace sheaf::math::dft
