// Thousands of host tasks that nothing orders end between two waits. Each leaves its line in the
// mutex's clock, so clocks grow with every round unless the next round reuses all those lines.
// RUN: %checked %s -o %t && %t
#include <sycl/sycl.hpp>

#include <cstdio>
#include <mutex>

#include <malloc.h>

int main() {
  constexpr int tasks = 2000, warm_rounds = 3, rounds = 7;
  constexpr std::size_t allowance = 256 << 10;
  sycl::queue queue;
  std::mutex mutex;
  int count = 0;
  std::size_t warm = 0, heap = 0;
  for (int round = 0; round < rounds; ++round) {
    if (round == warm_rounds) warm = heap;
    for (int task = 0; task < tasks; ++task)
      queue.submit([&](sycl::handler &group) {
        group.host_task([&] {
          const std::lock_guard lock(mutex);
          ++count;
        });
      });
    queue.wait();
    heap = mallinfo2().uordblks + mallinfo2().hblkhd;
    std::printf("the heap has %zu bytes\n", heap);
  }
  return count == tasks * rounds && heap < warm + allowance ? 0 : 1;
}
