// One short loop after another, which work-items leave at different times.
#include "support/growth.hpp"

int main() {
  sycl::queue queue;
  bench::run_steps<std::uint32_t>(queue, 0, [](std::uint32_t value, int number) {
    while (value % 4 != 0) value = value / 4 + (value >> 9);
    return value * 77 + number;
  });
}
