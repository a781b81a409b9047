// Running a kernel on the pool's threads.
#pragma once

#include "runtime/backends/cpu/work_queue.hpp"
#include "runtime/backends/interface/device.hpp"

namespace sheaf::backend::cpu {

void enqueue_launch(work_queue &queue, const kernel_launch &given);

} // namespace sheaf::backend::cpu
