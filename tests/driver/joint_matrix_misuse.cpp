// A joint matrix that cannot work says why: when it is compiled, or else when it is made.
// RUN: not sheaf++ -fsycl -fsyntax-only -DWRONG_TYPES %s 2>&1 | FileCheck %s --check-prefix=TYPES
// RUN: sheaf++ -fsycl -O0 -g -DNDEBUG %s -o %t
// RUN: env ONEAPI_DEVICE_SELECTOR=native_cpu:0 %t
// RUN: ulimit -c 0; (! env ONEAPI_DEVICE_SELECTOR=native_cpu:0 %t short) 2>&1 | FileCheck %s
#include <sycl/sycl.hpp>

using namespace sycl::ext::oneapi::experimental;
using namespace matrix;

#ifdef WRONG_TYPES
// TYPES-DAG: error: {{.*}}this architecture has no matrix product of these types and sizes
matrix_params<architecture::intel_gpu_pvc, std::int8_t, std::int8_t, int, int, 16, 16, 32> tall;

void misuse(sycl::sub_group team, float *numbers) {
  joint_matrix<sycl::sub_group, sycl::half, use::a, 16, 16, layout::row_major> a;
  joint_matrix<sycl::sub_group, sycl::half, use::b, 16, 16, layout::row_major> b;
  joint_matrix<sycl::sub_group, int, use::accumulator, 16, 16> c;
  // TYPES-DAG: error: {{.*}}the pointer must be to the joint_matrix's element type
  joint_matrix_load(team, a, numbers, 16);
  // TYPES-DAG: error: {{.*}}cannot mix integer and floating-point matrices
  joint_matrix_mad(team, c, a, b, c);
}
#endif

int main(int count, char **) {
  sycl::queue queue;
  const std::size_t items = count == 1 ? 32 : 16;
  float *out = sycl::malloc_shared<float>(8 * 16, queue);
  queue
      .parallel_for(sycl::nd_range<1>(items, items),
                    [=](sycl::nd_item<1> item) {
                      // CHECK: a joint_matrix needs a whole sub-group
                      joint_matrix<sycl::sub_group, float, use::accumulator, 8, 16> ones;
                      joint_matrix_fill(item.get_sub_group(), ones, 1);
                      joint_matrix_store(item.get_sub_group(), ones, out, 16, layout::row_major);
                    })
      .wait_and_throw();
  return std::count(out, out + 8 * 16, 1.0F) == 8 * 16 ? 0 : 1;
}
