#include <sycl/sycl.hpp>

#include <cstdio>

int main(int count, char **) {
  if (count > 1) try {
      const sycl::queue on_gpu(sycl::gpu_selector_v);
    } catch (const sycl::exception &error) {
      std::puts(error.what());
      return 1;
    }
  sycl::queue queue;
  int *data = sycl::malloc_shared<int>(64, queue);
  for (int round = 0; round < 3; ++round) {
    queue.fill(data, round, 64);
    queue.parallel_for(sycl::range(4, 8), [=](sycl::item<2> at) {
      if (at.get_linear_id() == 21) data[2] = 1;
    });
    queue.wait();
  }
  data[64] = 1;
  std::puts("the end");
}
