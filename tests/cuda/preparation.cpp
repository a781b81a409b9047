// Making a queue gets the program's kernels ready, so that a first launch compiles and loads
// nothing. The program does not link the driver: one that does may be running kernels of its own.
// RUN: sheaf++ -fsycl -O1 -fsheaf-cpu-levels=1 -I %S/../e2e/support %s -o %t
// RUN: unset SHEAF_CUDA_PREPARE
// RUN: SHEAF_CACHE_SIZE=0 %t
// RUN: SHEAF_CACHE_SIZE=0 %t leave-at-once
// RUN: SHEAF_CUDA_PREPARE=off %t unprepared
#include "check.hpp"

#include <thread>

#include <dlfcn.h>

int main(int count, char **arguments) {
  const std::string mode = count > 1 ? arguments[1] : "";
  sycl::queue queue(sycl::gpu_selector_v);
  if (mode == "leave-at-once") return 0;
  auto *const calls = reinterpret_cast<std::size_t (*)(const char *)>(
      dlsym(dlopen(std::getenv("SHEAF_CUDA_DRIVER"), RTLD_LAZY), "test_driver_count_calls"));

  // The program's two kernels, and the back end's mover.
  const std::size_t prepared = mode == "unprepared" ? 0 : 3;
  CHECK_EQ(calls("cuDevicePrimaryCtxRetain"), prepared / 3);
  while (calls("cuFuncSetAttribute") < prepared) std::this_thread::yield();
  CHECK_EQ(calls("cuLibraryLoadData"), prepared);

  int *const cell = sycl::malloc_device<int>(1, queue);
  queue.single_task([=] { *cell = 1; }).wait();
  queue.parallel_for(1, [=](sycl::id<1>) { *cell = 2; }).wait();
  CHECK_EQ(calls("cuLibraryLoadData"), prepared);
  CHECK_EQ(calls("cuModuleLoadDataEx"), std::max<std::size_t>(prepared, 2));
  sycl::free(cell, queue);
}
