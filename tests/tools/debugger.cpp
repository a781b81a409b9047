// gdb stops on a line of a kernel that was built with -O0 -g, and prints its variables.
// REQUIRES: gdb
// RUN: sheaf++ -fsycl -fsycl-targets=spir64,nvptx64-nvidia-cuda -O0 -g %s -o %t
// RUN: sed -n 's/^ *\/\/ GDB: //p' %s > %t.commands && env ONEAPI_DEVICE_SELECTOR=native_cpu:0 %t
// RUN: env ONEAPI_DEVICE_SELECTOR=native_cpu:0 SHEAF_CPU_THREADS=1 SHEAF_SPECIALIZE=eager \
// RUN:   gdb -batch -nx -x %t.commands %t | FileCheck %s
#include <sycl/sycl.hpp>

struct point {
  int x;
  float y;
};

int weigh(const int *table, point where) {
  int sum = 0;
  for (int k = 0; k < 3; ++k) sum += table[k] * where.x;
  return sum + static_cast<int>(where.y);
}
// GDB: tbreak debugger.cpp:17 if where.x == 70
// GDB: run
// GDB: print sum
// GDB: print where
// GDB: print table[2]
// GDB: backtrace 2
// CHECK: $1 = 5180
// CHECK-NEXT: $2 = {x = 70, y = 0.5}
// CHECK-NEXT: $3 = 3
// CHECK-NEXT: #0 {{.*}}weigh
// CHECK-NEXT: #1 {{.*}}operator(){{.*}}debugger.cpp:38

int main(int count, char **) {
  sycl::queue queue(sycl::property::queue::in_order{});
  int *const out = sycl::malloc_shared<int>(128, queue);
  const int factor = count + 1;
  queue.parallel_for(128, [=](int i) {
    const int table[] = {i, 1, factor + 1};
    const bool is_odd = i % 2 != 0;
    const int weight = weigh(table, {i, 0.5F});
    out[i] = is_odd ? weight : -weight;
  });
  // GDB: tbreak debugger.cpp:39 if i == 71
  // GDB: continue
  // GDB: print table
  // GDB: print is_odd
  // GDB: print weight
  // GDB: print factor
  // CHECK: $4 = {71, 1, 3}
  // CHECK-NEXT: $5 = true
  // CHECK-NEXT: $6 = 5325
  // CHECK-NEXT: $7 = 2

  queue.parallel_for(sycl::nd_range<1>(128, 64), [=](sycl::nd_item<1> item) {
    const std::size_t own = item.get_global_id(0);
    const int before = out[own ^ 1];
    sycl::group_barrier(item.get_group());
    const double half = before / 2.0;
    out[own] = static_cast<int>(half);
  });
  // GDB: tbreak debugger.cpp:57 if own == 70
  // GDB: continue
  // GDB: print before
  // GDB: print half
  // CHECK: $8 = 5325
  // CHECK-NEXT: $9 = 2662.5
  queue.wait();
  const bool is_right = out[70] == 2662;
  sycl::free(out, queue);
  return is_right ? 0 : 1;
}
// gdb 13 can lose track of a process whose threads exit together, so it is not run to its end.
