// A program that asks for a GPU, on a machine without one.
// RUN: sheaf++ -fsycl %s -o %t
// DEFINE: %{on_cpu} = env ONEAPI_DEVICE_SELECTOR=native_cpu:0
// RUN: %{on_cpu} SHEAF_CPU_AS_GPU=0 not %t | FileCheck %s --check-prefix=REFUSED
// REFUSED: no device matches the selector
// REFUSED: set SHEAF_CPU_AS_GPU=1
// RUN: %{on_cpu} SHEAF_CPU_AS_GPU=1 %t | FileCheck %s
// CHECK: gpus 1, cpus 1, is a gpu 1, answer 42, 3 sub-group sizes
// RUN: %{on_cpu} SHEAF_CPU_AS_GPU=1 SHEAF_CPU_ONE_SUB_GROUP_SIZE=1 %t | grep '42, 1 sub-group size'
// RUN: %{on_cpu} SHEAF_CPU_AS_GPU=1 %t | grep 'admits to being a CPU 1'
// RUN: %{on_cpu} SHEAF_CPU_AS_GPU=only %t | grep 'admits to being a CPU 0'
// RUN: %{on_cpu} SHEAF_CPU_AS_GPU=maybe not %t | FileCheck %s --check-prefix=MALFORMED
// MALFORMED: SHEAF_CPU_AS_GPU is 'maybe'
#include <sycl/usm.hpp>

#include <cstdio>

int main() try {
  using type = sycl::info::device_type;
  sycl::queue queue(sycl::gpu_selector_v);
  int *const answer = sycl::malloc_shared<int>(1, queue);
  queue
      .parallel_for(sycl::nd_range<1>(1, 1),
                    [=](sycl::nd_item<1>) [[sycl::reqd_sub_group_size(16)]] { *answer = 42; })
      .wait();
  std::printf("gpus %zu, cpus %zu, is a gpu %d, answer %d, %zu sub-group sizes\n",
              sycl::device::get_devices(type::gpu).size(),
              sycl::device::get_devices(type::cpu).size(),
              queue.get_device().get_info<sycl::info::device::device_type>() == type::gpu, *answer,
              queue.get_device().get_info<sycl::info::device::sub_group_sizes>().size());
  std::printf("admits to being a CPU %d\n", sycl::device(sycl::cpu_selector_v).is_cpu());
  sycl::free(answer, queue);
} catch (const sycl::exception &error) {
  std::puts(error.what());
  return 1;
}
