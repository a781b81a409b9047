// Branches on which work-items part.
#include "support/growth.hpp"

int main() {
  sycl::queue queue;
  auto *table = sycl::malloc_shared<std::uint32_t>(SIZE, queue);
  std::iota(table, table + SIZE, 1);
  bench::run_steps<std::uint32_t>(queue, 0, [=](std::uint32_t value, int number) {
    if (value & 16) value = value / 3 + table[number];
    return value * 5 + 1;
  });
  sycl::free(table, queue);
}
