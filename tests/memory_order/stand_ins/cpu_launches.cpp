// Scenarios give the CPU's streams only native work, so the code that loads kernels is left out.
#include "runtime/backends/cpu/kernel.hpp"
#include "runtime/backends/cpu/stream.hpp"

namespace sheaf::backend::cpu {

void enqueue_copy(work_queue &, const strided_copy &, std::size_t) { std::abort(); }
void enqueue_fill(work_queue &, const pattern_fill &, std::size_t) { std::abort(); }
void enqueue_launch(work_queue &, const kernel_launch &) { std::abort(); }

} // namespace sheaf::backend::cpu
