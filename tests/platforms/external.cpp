// The device link works for every platform, and its kernel replaces the placeholder.
//
// REQUIRES: aarch64-linux-gnu || x86_64-w64-mingw32
// RUN: %build -c %s -o %t.caller.o && %build -c %s -DDEFINES -o %t.callee.o
// RUN: %build %t.caller.o %t.callee.o -o %t.exe
// RUN: %{launch} %t.exe
#include <sycl/sycl.hpp>

SYCL_EXTERNAL float twice_the_sine(float x);

#ifdef DEFINES
SYCL_EXTERNAL float twice_the_sine(float x) { return 2 * sycl::sin(x); }
#else
int main() {
  sycl::queue queue;
  float *const values = sycl::malloc_shared<float>(100, queue);
  queue.parallel_for(100, [=](int i) { values[i] = twice_the_sine(static_cast<float>(i)); }).wait();
  const bool is_right = std::abs(values[33] - 1.9998237F) < 1e-5F;
  sycl::free(values, queue);
  return is_right && sycl::get_kernel_ids().size() == 1 ? 0 : 1;
}
#endif
