// Long straight code, in which each value feeds several later ones.
#include "support/growth.hpp"

int main() {
  sycl::queue queue;
  bench::run_steps<std::uint32_t>(queue, 0, [](std::uint32_t value, int number) {
    const std::uint32_t square = value * value + number;
    return (square ^ (square >> 15)) + square * (value + 3);
  });
}
