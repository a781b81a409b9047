// A kernel whose PTX is too new for the card is lowered again.
// REQUIRES: built-cuda
// RUN: rm -rf %t && mkdir %t && cd %t && export SHEAF_CACHE_DIR=cache SHEAF_LOWERING_LOG=log
// RUN: sheaf++ -fsycl -fsycl-targets=nvidia_gpu_sm_90 -fsheaf-cpu-levels=1 %s -o app
// RUN: %gpu TEST_CUDA_CARDS=90 ./app && not test -e log
// RUN: %gpu TEST_CUDA_CARDS=80 ./app && grep -c 'ptx 80 .* lowered' log | grep -x 1
// RUN: not %gpu TEST_CUDA_CARDS=80 SHEAF_LOWERING_PROGRAM=absent ./app | FileCheck %s
// CHECK: absent is missing
// CHECK: Compile with -fsycl-targets=nvidia_gpu_sm_80
#include <sycl/queue.hpp>

#include <cstdio>

int main() try {
  sycl::queue().single_task([] {}).wait();
} catch (const sycl::exception &error) {
  return std::puts(error.what()) >= 0;
}
