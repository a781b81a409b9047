// Calls of math functions: one that is spelled out, one with a vector form, and one without.
#include "support/growth.hpp"

int main() {
  sycl::queue queue;
  bench::run_steps<double>(queue, 1e-9, [](double value, int number) {
    return sycl::expm1(0.1 * sycl::exp(sycl::sin(value + number)));
  });
}
