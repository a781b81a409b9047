// CUDA's old reduction leaves out the last warp's barriers, and counts on the warp running in step.
//
// RUN: sheaf++ -fsycl -O2 %s -I %S/../e2e/support -o %t && env ONEAPI_DEVICE_SELECTOR=native_cpu:* %t
#include "check.hpp"

constexpr int group_size = 64, warp = 32;

int main() {
  sycl::queue queue;
  int *const total = sycl::malloc_shared<int>(1, queue);
  queue.submit([&](sycl::handler &group) {
    const sycl::local_accessor<int> parts(group_size, group);
    group.parallel_for(sycl::nd_range<1>(group_size, group_size), [=](sycl::nd_item<1> item) {
      const int id = static_cast<int>(item.get_local_id(0));
      volatile int *const own = &parts[id];
      own[0] = id;
      sycl::group_barrier(item.get_group());
      if (id >= warp) return;
      for (int distance = warp; distance > 0; distance /= 2) own[0] = own[0] + own[distance];
      if (id == 0) *total = own[0];
    });
  });
  queue.wait();
  CHECK_EQ(*total, group_size * (group_size - 1) / 2);
  sycl::free(total, queue);
}
