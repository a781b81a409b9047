// What is not the program's fault is no reason to print anything.
// RUN: sheaf++ -fsycl -fsycl-targets=nvptx64-nvidia-cuda -c %s -o %t.o 2>&1 | count 0
#include <sycl/queue.hpp>

#include <algorithm>

// The library calls a deprecated function of its own.
void sort(int *first, int *last) { std::stable_sort(first, last); }

// A device's optimiser cannot follow the hint.
void submit(sycl::queue queue, int *next) {
  queue.single_task([=] {
#pragma clang loop vectorize(enable) unroll(full)
    for (int at = 0; at >= 0; at = next[at]) --next[at];
  });
}
