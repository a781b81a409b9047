// A private array goes into registers if unrolling loops can put it there, however long their
// bodies.
// DEFINE: %{ptx} = sheaf++ -fsycl -O2 -fsycl-targets=nvidia_gpu_sm_90 -fno-sheaf-cubin \
// DEFINE:   -fsheaf-cpu-levels=1 -c %s -o %t.o
// RUN: %{ptx} -DLENGTH=64 -DLAST=LENGTH && strings %t.o | not grep ld.local
// With a variable index at the end, only that one load is left in each of the two entries. A
// shorter array would be read by selects.
// RUN: %{ptx} -DLENGTH=65 -DLAST=from[0] && strings %t.o | grep -c ld.local | grep -x 2
// RUN: %{ptx} -DLENGTH=400 -DLAST=LENGTH && strings %t.o | grep ld.local
#include <sycl/sycl.hpp>

#ifndef LENGTH
#define LENGTH 64
#define LAST LENGTH
#endif

void edit_distances(sycl::queue &queue, const unsigned char *texts, int *distances) {
  queue.parallel_for(1024, [=](std::size_t pair) {
    const unsigned char *const from = texts + pair * 2 * LENGTH, *const to = from + LENGTH;
    int row[LENGTH + 1];
    for (int j = 0; j <= LENGTH; ++j) row[j] = j;
    for (int i = 1; i <= LENGTH; ++i) {
      int diagonal = row[0]++;
      for (int j = 1; j <= LENGTH; ++j) {
        const int above = row[j], changed = diagonal + (from[i - 1] != to[j - 1]);
        row[j] = sycl::min(sycl::min(above, row[j - 1]) + 1, changed);
        diagonal = above;
      }
    }
    distances[pair] = row[LAST];
  });
}
