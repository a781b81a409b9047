// Code from CUDA counts on a warp running in step: the old reduction, which leaves out the last
// warp's barriers, and an update that all of a warp makes to one place.
//
// RUN: sheaf++ -fsycl -O2 %s -I %S/../e2e/support -o %t && env ONEAPI_DEVICE_SELECTOR=native_cpu:* %t
// RUN: env ONEAPI_DEVICE_SELECTOR=native_cpu:* SHEAF_CPU_LEVEL=1 %t
// RUN: sheaf++ -fsycl -O0 -g %s -I %S/../e2e/support -o %t && env ONEAPI_DEVICE_SELECTOR=native_cpu:* %t
#include "check.hpp"

constexpr int group_size = 64, warp = 32;

int main() {
  sycl::queue queue;
  int *const total = sycl::malloc_shared<int>(2, queue);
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

#ifdef __OPTIMIZE__
  // Scalar code has no steps to share.
  if (queue.get_device().get_info<sycl::info::device::native_vector_width_float>() > 4) {
    total[0] = total[1] = 1;
    queue
        .parallel_for(sycl::nd_range<2>({2, warp}, {2, warp}),
                      [=](sycl::nd_item<2> item) { total[item.get_local_id(0)] += 5; })
        .wait();
    CHECK(total[0] == 6 && total[1] == 6);
  }
#endif
  sycl::free(total, queue);
}
