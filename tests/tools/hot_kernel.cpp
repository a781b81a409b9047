// Code that is made at run time has its name and its lines in gdb, in core files and in perf.
// REQUIRES: gdb
// RUN: rm -rf %t && mkdir %t && cd %t && sheaf++ -fsycl -O2 -g -fsheaf-cpu-levels=1 %s -o app
// RUN: export ONEAPI_DEVICE_SELECTOR=native_cpu:0 SHEAF_CACHE_DIR=cache SHEAF_SPECIALIZE=eager
//
// RUN: gdb -batch -nx -ex 'run crash' -ex backtrace -ex 'gcore core' app 2>&1 | FileCheck %s
// RUN: rm -r cache && gdb -batch -nx -ex backtrace app core 2>&1 | FileCheck %s && rm core
// RUN: env SHEAF_CACHE_SIZE=0 gdb -batch -nx -ex 'run crash' -ex backtrace app 2>&1 | FileCheck %s
// CHECK: #0 {{.*}}operator(){{.*}}hot_kernel.cpp:[[# @LINE + 25]]
// CHECK: #{{.*}}kernel_entry
// CHECK-NEXT: #{{.*}}libsheaf
//
// RUN: %if perf %{ %perf_record ./app && perf report -i perf.data --stdio --sort dso,symbol,srcline --symbols \
// RUN:   sheaf_kernel_gather_v3,sheaf_kernel_gather_v4 | FileCheck %s --check-prefix=PERF %}
// PERF: code-{{.*}} sheaf_kernel_gather_v{{[34]}} {{.*}}hot_kernel.cpp:
//
// Without a cache there is no file, and perf gets a list of names.
// RUN: %if perf %{ env SHEAF_CACHE_SIZE=0 %perf_record ./app > pid && perf report -i perf.data --stdio > report \
// RUN:   && rm /tmp/perf-$(cat pid).map && grep 'JIT.* gather$' report %}
#include <sycl/sycl.hpp>

#include <unistd.h>

int main(int count, char **) {
  constexpr int size = 1 << 20;
  sycl::queue queue{sycl::property::queue::in_order()};
  int *const indices = sycl::malloc_shared<int>(size, queue);
  auto *const values = sycl::malloc_shared<float>(2 * std::size_t{size}, queue);
  queue.fill(values, 1.0F, size);
  queue.fill(indices, count > 1 ? 2'000'000'000 : 0, size);
  for (int step = 0; step < 100; ++step)
    queue.parallel_for<class gather>(size, [=](std::size_t at) {
      const float *const source = values + indices[at];
      values[size + at] = *source;
    });
  queue.wait();
  std::cout << getpid() << '\n';
}
