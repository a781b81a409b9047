// A program holds NEON and SVE code, and runs the best that its processor has. `char` is unsigned.
//
// REQUIRES: aarch64-linux-gnu
// RUN: %build -Rpass=sheaf-vectorize %s -o %t 2>&1 | FileCheck %s
// RUN: llvm-objdump -d %t | FileCheck %s --check-prefix=CODE
// RUN: %{neon} %t && %{sve128} %t && %{sve256} %t && %{sve512} %t
// RUN: %build -O0 -### %s 2>&1 | grep -e -enable-global-isel-at-O=-1
//
// CHECK: vectorised with
// CODE-DAG: fmla v{{[0-9]+}}.4s
// CODE-DAG: {{fmla|fmad}} z{{[0-9]+}}.s
#include <sycl/sycl.hpp>

int main() {
  constexpr int count = 1001;
  sycl::queue queue;
  float *const values = sycl::malloc_shared<float>(count, queue);
  for (int i = 0; i < count; ++i) values[i] = static_cast<float>(i);
  queue.parallel_for(count, [=](int i) { values[i] = values[i] * 3 + static_cast<char>(i); })
      .wait();
  int wrong = 0;
  for (int i = 0; i < count; ++i) wrong += values[i] != static_cast<float>(i * 3 + i % 256);
  sycl::free(values, queue);
  return wrong != 0;
}
