// A collective keeps its last barrier only if a loop could run it again with no other in between.
// DEFINE: %{barriers} = -fsycl -O2 -S -emit-llvm -Xclang -disable-llvm-passes %s -o %t.ll && \
// DEFINE:   %kernels %t.ll | grep -c 'call void @__sheaf_group_barrier'
// RUN: sheaf++ %{barriers} | grep -x 1
// RUN: sheaf++ -DLOOPS %{barriers} | grep -x 2
// RUN: sheaf++ -DLOOPS -DHAS_BARRIER %{barriers} | grep -x 2
#include <sycl/sycl.hpp>

void spread(sycl::queue &queue, int *values, int *left) {
  queue.parallel_for(sycl::nd_range<1>(64, 64), [=](sycl::nd_item<1> item) {
    int &own = values[item.get_global_id(0)];
    while (*left > 0) {
      own += sycl::group_broadcast(item.get_group(), own);
#ifdef HAS_BARRIER
      *left -= 1;
      item.barrier();
#endif
#ifndef LOOPS
      break;
#endif
    }
  });
}
