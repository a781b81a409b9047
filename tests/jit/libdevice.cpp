// Math on NVIDIA comes from libdevice, and a new libdevice makes the cached PTX stale.
// REQUIRES: libdevice, built-cuda
// RUN: rm -rf %t && mkdir -p %t/toolkit/libdevice && cd %t
// RUN: export SHEAF_CACHE_DIR=cache SHEAF_LOWERING_LOG=log CUDA_PATH=%t/toolkit
// RUN: cp %libdevice toolkit/libdevice
// RUN: sheaf++ -fsycl -fsheaf-cpu-levels=1 %s -o app
// RUN: %gpu ./app && %gpu ./app && grep -c lowered log | grep -x 1
// RUN: touch -d 2001-01-01 toolkit/libdevice/* && %gpu ./app && grep -c lowered log | grep -x 2
#include <sycl/queue.hpp>
#include <sycl/usm.hpp>

#include <cmath>

int main() {
  sycl::queue queue;
  auto *value = sycl::malloc_device<double>(1, queue);
  queue.single_task([=] { *value = std::erf(*value); }).wait();
}
