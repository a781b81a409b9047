// Gets a program's kernels ready before they are launched, while the program sets itself up.
//
// Lowering a kernel or compiling its PTX takes tens of milliseconds, and would otherwise lie inside
// its first launch. The driver compiles on several threads at once, and needs no context for it.
#pragma once

#include "runtime/backends/interface/device.hpp"

namespace sheaf::cuda {

class device;

/// Returns at once. Does nothing for a process with so many kernels that it can use only a few.
/// If `loads`, the code also goes into the GPU's context, unless the GPU is busy by then.
void prepare_in_background(device &gpu, const backend::kernel_walk &each_kernel, bool loads);

} // namespace sheaf::cuda
