#include <sycl/sycl.hpp>

#include <cassert>

int main() try {
  sycl::queue queue;
  queue.single_task([] { printf("%ld %lu %lld\n", -5L, ~0UL, 1LL << 33); }).wait();
  queue.parallel_for(40, [](int i) { assert(i != 33); }).wait_and_throw();
} catch (const sycl::exception &error) {
  std::puts(error.what());
  return 1;
}
