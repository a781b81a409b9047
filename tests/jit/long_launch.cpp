// A launch that is hot by itself gets a variant, which takes over while that launch still runs.
// REQUIRES: avx2
// RUN: rm -rf %t && mkdir %t && cd %t && export SHEAF_CACHE_DIR=cache SHEAF_LOWERING_LOG=log
// RUN: sheaf++ -fsycl -I %S/../e2e/support -O1 %s -o app
// RUN: %cpu SHEAF_CPU_THREADS=3 ./app && FileCheck %s < log && rm log
// RUN: %cpu SHEAF_CPU_THREADS=1 ./app && grep "'rows': variant 1 runs" log
// CHECK: 'rows': lowered {{.*}}list=inputs
// CHECK: 'rows': lowered {{.*}}known={{.}}:20000
// CHECK: 'rows': variant 1 runs
// CHECK: 'groups': variant 1 runs
#include "Inputs/log.hpp"
#include "check.hpp"

class rows;
class groups;

namespace {

constexpr std::size_t width = 203, most_rows = 1 << 16;

unsigned mix(unsigned value, int rounds) {
  for (int round = 0; round < rounds; ++round) value = value * 2654435761U + (value >> 9);
  return value;
}

/// The launch is slow for as long as the first element of `memory` says, which is until the variant
/// has come. A unit that is left out, or run twice, shows in the elements that follow.
template <class Launch>
void launch_once(const std::string &kernel, unsigned *memory, const Launch &launch) {
  std::fill_n(memory, 2 + width * most_rows, 0U);
  const sycl::event done = launch();
  while (logged(kernel, "': variant 1 runs") == 0)
    CHECK(done.get_info<sycl::info::event::command_execution_status>() !=
          sycl::info::event_command_status::complete);
  __atomic_store_n(memory, 1U, __ATOMIC_RELAXED);
  sycl::event(done).wait();
  for (std::size_t index = 0; index < width * most_rows; ++index)
    CHECK_EQ(memory[2 + index], index + 1);
}

void dawdle(unsigned *memory, std::size_t index, int rounds) {
  using flag = sycl::atomic_ref<unsigned, sycl::memory_order::relaxed, sycl::memory_scope::system>;
  if (flag(memory[0]).load() == 0 && mix(index, rounds) == 7) flag(memory[1]).store(1);
}

} // namespace

int main(int count, char **) {
  sycl::queue queue;
  const int rounds = 20'000 * count;
  unsigned *const memory = sycl::malloc_host<unsigned>(2 + width * most_rows, queue);

  launch_once("rows", memory, [&] {
    return queue.parallel_for<rows>(sycl::range(most_rows, width), [=](sycl::item<2> item) {
      dawdle(memory, item.get_linear_id(), rounds);
      memory[2 + item.get_linear_id()] += item.get_linear_id() + 1;
    });
  });

  launch_once("groups", memory, [&] {
    return queue.submit([&](sycl::handler &group) {
      const sycl::local_accessor<unsigned> shared(width, group);
      group.parallel_for<groups>(
          sycl::nd_range<1>(width * most_rows, width), [=](sycl::nd_item<1> item) {
            const std::size_t own = item.get_local_id(0), index = item.get_global_id(0);
            dawdle(memory, index, rounds);
            shared[width - 1 - own] = index + width - 2 * own;
            sycl::group_barrier(item.get_group());
            memory[2 + index] += shared[own];
          });
    });
  });
  sycl::free(memory, queue);
}
