#include <sycl/sycl.hpp>

int *start_kernel() {
  static sycl::queue queue;
  int *const answer = sycl::malloc_shared<int>(1, queue);
  queue.single_task([=] { *answer = 42; });
  return answer;
}
