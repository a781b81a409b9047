// On NVIDIA GPUs, a vec is read and written whole, and pairs of halves take one instruction.
// RUN: sheaf++ -fsycl -fsycl-targets=nvptx64-nvidia-cuda -c %s -o %t.o
// RUN: llvm-strings %t.o | FileCheck %s --implicit-check-not=ld.global.b16
#include <sycl/sycl.hpp>

// CHECK-LABEL: .entry sheaf_kernel_lambda_at_wide_loads_cpp_{{[0-9]+}}(
// CHECK-COUNT-2: ld.global{{.*}}.{{v4.b32|v2.b64}}
// CHECK: st.global.{{v4.b32|v2.b64}}
// CHECK: ld.global.b32
// CHECK: mul.rn.f16x2
// CHECK-LABEL: .entry sheaf_kernel_wide_lambda_at_wide_loads_cpp_{{[0-9]+}}(
void add(sycl::queue &queue, const sycl::float4 *a, const sycl::float4 *b, sycl::float4 *sum,
         const sycl::half2 *pairs, sycl::half2 *squares) {
  queue.parallel_for(64, [=](sycl::id<1> i) {
    sum[i] = a[i] + b[i].swizzle<3, 2, 1, 0>();
    squares[i] = pairs[i] * pairs[i];
  });
}
