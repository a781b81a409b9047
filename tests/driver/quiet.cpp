// A hint that a device's optimiser cannot follow is no reason to print anything.
// RUN: sheaf++ -fsycl -fsycl-targets=nvptx64-nvidia-cuda -c %s -o %t.o 2>&1 | count 0
#include <sycl/queue.hpp>

void submit(sycl::queue queue, int *next) {
  queue.single_task([=] {
#pragma clang loop vectorize(enable) unroll(full)
    for (int at = 0; at >= 0; at = next[at]) --next[at];
  });
}
