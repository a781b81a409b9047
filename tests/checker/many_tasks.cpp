// Thousands of host tasks that nothing orders end between two waits. Each leaves its line in the
// mutex's clock, so clocks grow with every round unless the next round reuses all those lines.
// RUN: %checked %s -o %t && %t
#include <sycl/sycl.hpp>

#include <cstdio>
#include <mutex>

#include <malloc.h>

namespace {

double heap_bytes() {
  const struct mallinfo2 heap = mallinfo2();
  return double(heap.uordblks + heap.hblkhd);
}

/// An event keeps a copy of its submitter's clock. Many copies drown the heap's other changes.
double bytes_in_clock(sycl::queue &queue) {
  std::vector<sycl::event> events(1000);
  const double before = heap_bytes();
  for (sycl::event &each : events) each = queue.submit([](sycl::handler &) {});
  queue.wait();
  return (heap_bytes() - before) / double(events.size());
}

void run_round(sycl::queue &queue, std::mutex &mutex) {
  for (int task = 0; task < 2000; ++task)
    queue.submit(
        [&](sycl::handler &group) { group.host_task([&] { const std::lock_guard lock(mutex); }); });
  queue.wait();
}

} // namespace

int main() {
  sycl::queue queue;
  std::mutex mutex;
  run_round(queue, mutex);
  const double first = bytes_in_clock(queue);
  for (int round = 0; round < 3; ++round) run_round(queue, mutex);
  const double last = bytes_in_clock(queue);
  std::printf("a clock went from %.0f to %.0f bytes\n", first, last);
  return last < 1.5 * first ? 0 : 1;
}
