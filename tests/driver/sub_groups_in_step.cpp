// A kernel with a sub-group barrier is vectorised whatever that costs, so its sub-groups run in
// step.
//
// RUN: sheaf++ -fsycl -fsheaf-cpu-levels=3 -Rpass=sheaf -Rpass-missed=sheaf -c %s -o %t.o 2>&1 \
// RUN:   | FileCheck %s
#include <sycl/sycl.hpp>

template <bool Meets> struct scatter {
  long *values;
  const int *places;

  void operator()(sycl::nd_item<1> item) const {
    const int *own = places + item.get_global_id(0);
    for (int at = own[0]; at != 0; at = places[at])
      values[places[at + 1]] += values[places[at + 2]];
    if (Meets) sycl::group_barrier(item.get_sub_group());
    values[own[1]] = 1;
  }
};

void submit(sycl::queue queue, long *values, const int *places) {
  // CHECK-DAG: 'scatter<false>': stays scalar because this loop, which work-items leave at different times
  queue.parallel_for(sycl::nd_range<1>(64, 64), scatter<false>{values, places});
  // CHECK-DAG: 'scatter<true>': vectorised with 32 lanes
  queue.parallel_for(sycl::nd_range<1>(64, 64), scatter<true>{values, places});
}
