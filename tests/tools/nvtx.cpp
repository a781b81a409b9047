// A profiler that sets NVTX_INJECTION64_PATH gets a range for each submission, run and wait.
// RUN: clang -shared -fPIC %S/Inputs/nvtx_tool.c -o %t.so && sheaf++ -fsycl -O0 %s -o %t
// RUN: export ONEAPI_DEVICE_SELECTOR=native_cpu:0 NVTX_INJECTION64_PATH=%t.so
// RUN: %t | FileCheck %s
// RUN: env SHEAF_NVTX=0 %t | count 0
// RUN: env NVTX_INJECTION64_PATH=%t.absent %t | count 0
#include <sycl/sycl.hpp>

int main() {
  sycl::queue queue{sycl::property::queue::in_order()};
  // CHECK: Sheaf 0: submit kernel 'step'
  // CHECK-DAG: Sheaf {{[01]}}: run kernel 'step'
  // CHECK-DAG: Sheaf 0: wait in queue::wait
  queue.single_task<class step>([] {});
  queue.wait();
  // CHECK: Sheaf 0: submit host task
  // CHECK: Sheaf {{[01]}}: run host task
  queue.submit([](sycl::handler &group) { group.host_task([] {}); }).wait();
}
