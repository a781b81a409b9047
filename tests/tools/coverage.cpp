// llvm-cov counts the lines of kernels exactly, on many threads and in vector code.
// REQUIRES: llvm-cov
// RUN: rm -rf %t && mkdir %t && cd %t && export ONEAPI_DEVICE_SELECTOR=native_cpu:0
// RUN: export SHEAF_CPU_THREADS=4 SHEAF_SPECIALIZE=eager
// RUN: sheaf++ -fsycl -O0 -g -fprofile-instr-generate -fcoverage-mapping -fcoverage-mcdc -DDEVICE_PASS %s -o app
// RUN: ./app && llvm-profdata merge default.profraw -o data
// RUN: llvm-cov show app -instr-profile=data %s | FileCheck %s
// RUN: sheaf++ -fsycl -O2 -fsheaf-vectorize=always -fsycl-targets=spir64 --coverage -c %s -o a.o
// RUN: sheaf++ --coverage a.o -o app && ./app
// RUN: llvm-cov gcov -t a.gcda | sed -E 's/^ *#####:/0:/; s/^ *([0-9]+): *([0-9]+):/\2| \1|/' | FileCheck %s
#include <sycl/sycl.hpp>

#ifdef DEVICE_PASS
#ifdef __SYCL_DEVICE_ONLY__
#endif
#endif

/// Both sides call this.
inline int halve(int value) {
  return value / 2; // CHECK: [[# @LINE]]| {{ *}}901|
}

int main() {
  sycl::queue queue{sycl::property::queue::in_order()};
  int *const data = sycl::malloc_shared<int>(1000, queue);
  queue.parallel_for(900, [=](int at) {
    data[at] = halve(at);
    if (at % 3 == 0 && at >= 0) {
      data[at] = 0; // CHECK: [[# @LINE]]| {{ *}}300|
    } else if (at > 1000) {
      data[at] = -1; // CHECK: [[# @LINE]]| {{ *}}0|
    }
  });
  queue.parallel_for(sycl::nd_range<1>(64, 32), [=](sycl::nd_item<1> it) {
    for (int round = 0; round < 3; ++round) {
      sycl::group_barrier(it.get_group());
      ++data[it.get_global_id(0)]; // CHECK: [[# @LINE]]| {{ *}}192|
    }
  });
  queue.wait();
  const bool is_right = data[10] == halve(16); // CHECK: [[# @LINE]]| {{ *}}1|
  sycl::free(data, queue);
  return is_right ? 0 : 1;
}
