// Tests no device macro itself.
#include <sycl/sycl.hpp>

SYCL_EXTERNAL int other_side();

int main() {
  sycl::queue queue;
  int *out = sycl::malloc_shared<int>(1, queue);
  queue.single_task([out] { *out = other_side(); }).wait();
  std::printf("kernel %d, host %d\n", *out, other_side());
  sycl::free(out, queue);
}
