// A loop that strides over the launch is vectorised although its updates run lane by lane: in
// scalar code each work-item would touch a new cache line at every step.
// RUN: sheaf++ -fsycl -O2 -fsheaf-cpu-levels=4 -Rpass=sheaf-vectorize -Rpass-missed=sheaf-vectorize \
// RUN:   -c %s -o %t.o 2>&1 | FileCheck %s --implicit-check-not='stays scalar'
// CHECK: kernel 'weigh'
#include <sycl/sycl.hpp>

void weigh_bins(sycl::handler &group, const float *values, int count, float *totals) {
  const sycl::local_accessor<float> bins(64, group);
  group.parallel_for<class weigh>(sycl::nd_range<1>(4096, 64), [=](sycl::nd_item<1> item) {
    using bin =
        sycl::atomic_ref<float, sycl::memory_order::relaxed, sycl::memory_scope::work_group>;
    bins[item.get_local_id(0)] = 0;
    sycl::group_barrier(item.get_group());
    for (int i = item.get_global_id(0); i < count; i += item.get_global_range(0))
      bin(bins[static_cast<int>(values[i] * 64)]) += values[i];
    sycl::group_barrier(item.get_group());
    totals[item.get_global_id(0)] = bins[item.get_local_id(0)];
  });
}
