// The checker's own records must not grow with the number of commands.
// RUN: %checked %s -o %t && %t %{commands}
#include <sycl/sycl.hpp>

#include <cstdio>
#include <cstdlib>

#include <malloc.h>

namespace {

std::size_t heap_bytes() {
  const struct mallinfo2 heap = mallinfo2();
  return heap.uordblks + heap.hblkhd;
}

/// Ten commands, ordered in every way.
void run_round(sycl::queue &in_order, sycl::queue &loose, sycl::buffer<int> &table, int *data,
               int round) {
  const int slot = round % 64;
  in_order.fill(data, round, 64);
  const auto filled = in_order.single_task([=] { ++data[slot]; });
  int copy = 0;
  const auto copied = loose.copy(data + slot, &copy, 1, filled);
  const auto read = loose.parallel_for(32, filled, [=](int i) { data[64 + i] = data[i]; });
  loose.submit([&](sycl::handler &group) {
    group.depends_on({copied, read});
    group.host_task([&] { data[96] = copy; });
  });
  for (int reader = 0; reader < 2; ++reader)
    loose.submit([&](sycl::handler &group) {
      const sycl::accessor from(table, group, sycl::read_only);
      group.single_task([=] { data[100 + reader] = from[slot]; });
    });
  loose.ext_oneapi_submit_barrier();
  sycl::queue passing;
  int *scratch = sycl::malloc_device<int>(16, passing);
  passing.fill(scratch, 0, 16, passing.memset(scratch, 1, 64)).wait();
  sycl::free(scratch, passing);
  loose.wait();
}

} // namespace

int main(int, char **arguments) {
  // By then the lists of freed memory are full.
  constexpr int warm_rounds = 5000;
  constexpr std::size_t allowance = 1 << 20;
  sycl::queue in_order(sycl::property::queue::in_order{}), loose;
  sycl::buffer<int> table(64);
  int *data = sycl::malloc_shared<int>(128, loose);
  std::size_t warm = 0;
  for (int round = 0; round < warm_rounds + std::stoi(arguments[1]) / 10; ++round) {
    if (round == warm_rounds) warm = heap_bytes();
    run_round(in_order, loose, table, data, round);
  }
  const std::size_t end = heap_bytes();
  std::printf("the heap went from %zu to %zu bytes\n", warm, end);
  return end < warm + allowance ? 0 : 1;
}
