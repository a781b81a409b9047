// Gets a program's kernels ready before they are launched, while the program sets itself up.
//
// Lowering a kernel or compiling its PTX takes tens of milliseconds, and would otherwise lie inside
// its first launch. The driver compiles on several threads at once, and needs no context for it.
#pragma once

#include "runtime/backends/interface/device.hpp"

namespace sheaf::cuda {

class device;

/// Starts threads that compile the kernels, unless the process has so many that it can use only a
/// few. If `opens`, it opens the context meanwhile, and loads what is ready by then. The rest is
/// loaded when it is ready, unless the GPU is busy.
void prepare_device(device &gpu, const backend::kernel_walk &each_kernel, bool opens);

} // namespace sheaf::cuda
