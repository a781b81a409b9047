// The operators of half, vec and marray fuse as those of float do, unless the command line forbids
// it.
// DEFINE: %{ptx} = sheaf++ -fsycl -O2 -fsycl-targets=nvidia_gpu_sm_90 -fno-sheaf-cubin \
// DEFINE:   -fsheaf-cpu-levels=1 -c %s -o %t.o
// RUN: %{ptx} && strings %t.o | FileCheck %s --implicit-check-not=mul.rn
// RUN: %{ptx} -ffp-contract=off && strings %t.o | not grep fma.rn
// CHECK-DAG: fma.rn.f16x2
// CHECK-DAG: fma.rn.f32
// CHECK-DAG: fma.rn.f64
#include <sycl/sycl.hpp>

template <class T> void launch(sycl::queue &queue, T *values, T step) {
  queue.parallel_for(64, [=](std::size_t i) { values[i] -= (values[i] * step + step) * step; });
}

template void launch(sycl::queue &, sycl::half2 *, sycl::half2);
template void launch(sycl::queue &, sycl::float3 *, sycl::float3);
template void launch(sycl::queue &, sycl::mdouble2 *, sycl::mdouble2);
