// At -O0 -g gdb treats a kernel as host code, and Sheaf's script adds SYCL's types and work-items.
// REQUIRES: gdb
// RUN: sheaf++ -fsycl -O0 -g %s -o %t && sed -n 's/^ *\/\/ GDB: //p' %s > %t.commands
// RUN: env ONEAPI_DEVICE_SELECTOR=native_cpu:0 %t
// RUN: env ONEAPI_DEVICE_SELECTOR=native_cpu:0 SHEAF_CPU_THREADS=1 gdb -batch -nx \
// RUN:   -iex 'add-auto-load-safe-path %root' -x %t.commands %t 2>&1 | FileCheck %s
#include <sycl/sycl.hpp>

// GDB: define stop_at
// GDB: list gdb_script.cpp:1,1
// GDB: forward-search // $arg0$
// GDB: eval "tbreak gdb_script.cpp:%d if $arg1", $_
// GDB: continue
// GDB: end
// GDB: tbreak main
// GDB: run

double helper(double centre, double sides) {
  const double result = 6 * centre - sides;
  return result;
}

void as_on_the_host(sycl::queue &queue, double *data) {
  queue.parallel_for(sycl::nd_range<1>(16, 8), [=](sycl::nd_item<1> it) {
    const std::size_t i = it.get_global_id(0);
    [[maybe_unused]] const double unused = data[i] + 0.5;
    double sides = 2;
    if (i % 2 == 1) {
      sides = 3; // odd
    }
    data[16 + i] = helper(data[i], sides); // call
  });
  // GDB: stop_at odd i>8
  // GDB: info locals
  // GDB: next 2
  // GDB: set var sides = 4
  // GDB: step
  // GDB: next
  // GDB: print result
  // GDB: up
  // GDB: print it
  // GDB: print it.get_local_id(0)
  // CHECK: i = 9
  // CHECK-NEXT: unused = 1.5
  // CHECK-NEXT: sides = 2
  // CHECK: // call
  // CHECK-NEXT: helper (centre=1, sides=4)
  // CHECK: = 2{{$}}
  // CHECK: = global id {9} of {16}, local id {1} of {8}, group id {1} of {2}
  // CHECK-NEXT: = 1{{$}}

  queue.parallel_for(sycl::range<2>(4, 4), sycl::reduction(data + 32, sycl::plus<>()),
                     [=](sycl::id<2> at, auto &sum) {
                       const double term = data[at[0] * 4 + at[1]];
                       sum += term; // sum
                     });
  // GDB: stop_at sum $work_item(0,3)
  // GDB: info work-item
  // GDB: print term
  // GDB: print at
  // GDB: print at[1]
  // GDB: print sum
  // CHECK: global id {0, 3} of {4, 4}
  // CHECK-NEXT: = 1{{$}}
  // CHECK-NEXT: = {0, 3}
  // CHECK-NEXT: = 3{{$}}
  // CHECK-NEXT: = partial result {{[0-3]$}}
  queue.wait();
}

void types_and_barriers(sycl::queue &queue) {
  int cells[3][4] = {{0, 1, 2, 3}, {10, 11, 12, 13}, {20, 21, 22, 23}};
  sycl::buffer<int, 2> buffer(&cells[0][0], {3, 4});
  queue.submit([&](sycl::handler &group) {
    const sycl::accessor part(buffer, group, sycl::range(2, 2), sycl::id(1, 1));
    const sycl::local_accessor<int> tile(4, group);
    group.parallel_for(sycl::nd_range<2>({2, 2}, {2, 2}), [=](sycl::nd_item<2> it) {
      const sycl::id<2> at = it.get_global_id();
      const int own = static_cast<int>(it.get_local_linear_id());
      const sycl::float3 point(1.5F, 2, own);
      const sycl::half small = 0.25F;
      tile[own] = part[at];
      sycl::group_barrier(it.get_group()); // barrier
      const int opposite = tile[3 - own];
      const int total = sycl::reduce_over_group(it.get_group(), opposite, sycl::plus<>());
      part[at] = total + static_cast<int>(point.x() + small);
    });
  });
  // GDB: stop_at barrier $work_item(0,1)
  // GDB: print point
  // GDB: print point.z()
  // GDB: print small
  // GDB: print part
  // GDB: print part[at]
  // GDB: print part[1][0]
  // CHECK: = {1.5, 2, 1}
  // CHECK-NEXT: = 1{{$}}
  // CHECK-NEXT: = 0.25
  // CHECK-NEXT: = accessor of range {2, 2} = {{[{][{]}}11, 12}, {21, 22}}
  // CHECK-NEXT: = 12
  // CHECK-NEXT: = 21

  // The others pass this breakpoint while the work-item waits.
  // GDB: break
  // GDB: next
  // GDB: print tile
  // GDB: next
  // GDB: next
  // GDB: printf "%d %d %d %d\n", own, $local_id(1), opposite, total
  // GDB: delete
  // CHECK: const int opposite
  // CHECK-NEXT: = local_accessor of range {4} = {11, 12, 21, 22}
  // CHECK: part[at] = total
  // CHECK-NEXT: 1 1 21 66
}

inline int twice(int value) {
  return 2 * value; // twice
}

/// With their variables in memory, these would be an indirect call and a group's shared variables.
void kernels_that_need_values(sycl::queue &queue, double *data) {
  queue.single_task([=] {
    int (*const chosen)(int) = twice;
    data[0] = chosen(static_cast<int>(data[1]) + 20);
  });
  // GDB: stop_at twice 1
  // GDB: print value
  // CHECK: = 21
  queue.submit([&](sycl::handler &group) {
    group.parallel_for_work_group(sycl::range(2), sycl::range(4), [=](sycl::group<1> team) {
      team.parallel_for_work_item([&](sycl::h_item<1> it) {
        const std::size_t i = it.get_global_id(0);
        data[8 + i] = static_cast<double>(i); // hierarchical
      });
    });
  });
  // GDB: stop_at hierarchical $work_item(6)
  // GDB: print i
  // CHECK: = 6
  queue.wait();
}

int main() {
  sycl::queue queue(sycl::property::queue::in_order{});
  auto *const data = sycl::malloc_shared<double>(33, queue);
  queue.fill(data, 1.0, 33);
  as_on_the_host(queue, data);
  types_and_barriers(queue);
  kernels_that_need_values(queue, data);
  const bool is_right = data[0] == 42 && data[14] == 6 && data[17] == 3 && data[32] == 17;
  sycl::free(data, queue);
  return is_right ? 0 : 1;
}
