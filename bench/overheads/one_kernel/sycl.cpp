// The smallest useful program, whose compile time, run time and peak memory are measured.
#include <sycl/sycl.hpp>

int main() {
  constexpr int n = 1024;
  sycl::queue queue;
  int *squares = sycl::malloc_shared<int>(n, queue);
  queue.parallel_for(sycl::range<1>(n), [=](sycl::id<1> id) {
    const int i = id[0];
    squares[i] = i * i;
  });
  queue.wait();

  int wrong = 0;
  for (int i = 0; i < n; ++i) wrong += squares[i] != i * i;
  sycl::free(squares, queue);
  return wrong == 0 ? 0 : 1;
}
