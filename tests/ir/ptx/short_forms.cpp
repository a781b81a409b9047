// A short array with a variable index needs no private memory, but a long one keeps it. From Ampere
// on, a sub-group's integer sum or real maximum is one instruction.
// DEFINE: %{ptx} = sheaf++ -fsycl -O2 -fno-sheaf-cubin -fsheaf-cpu-levels=1 -c %s -o %t.o
// RUN: %{ptx} -fsycl-targets=nvidia_gpu_sm_80 && strings %t.o > %t
// RUN: FileCheck %s --implicit-check-not=ld.local --implicit-check-not=shfl < %t
// RUN: %{ptx} -fsycl-targets=nvidia_gpu_sm_75 -DLENGTH=32 && strings %t.o > %t
// RUN: grep ld.local %t && not grep redux %t
// CHECK-DAG: redux.sync.add.s32
// CHECK-DAG: redux.sync.max.s32
#include <sycl/sycl.hpp>

#ifndef LENGTH
#define LENGTH 4
#endif

void count(sycl::queue &queue, unsigned *words, float *most, int rounds) {
  queue.parallel_for(sycl::nd_range<1>(1024, 256), [=](sycl::nd_item<1> item) {
    const std::size_t own = item.get_global_id(0);
    unsigned counts[LENGTH] = {};
    for (int round = 0; round < rounds; ++round) ++counts[words[own + round] % LENGTH];
    words[own] = sycl::reduce_over_group(item.get_group(), counts[1], sycl::plus<>());
    most[own] = sycl::reduce_over_group(item.get_sub_group(), most[own], sycl::maximum<>());
  });
}
