#pragma once

#include <sycl/sycl.hpp>

#ifdef __SYCL_DEVICE_ONLY__
#include "device_value.hpp"
#endif

inline int side() {
#if defined(__NVPTX__)
  int value = 0;
  asm("mov.b32 %0, 4242;" : "=r"(value));
  return value;
#elif defined(__SYCL_DEVICE_ONLY__)
  return device_value;
#else
  return 3;
#endif
}

template <class Action> int in_kernel(Action action) {
  sycl::queue queue;
  int *out = sycl::malloc_shared<int>(1, queue);
  queue.single_task([action, out] { *out = action(); }).wait();
  const int result = *out;
  sycl::free(out, queue);
  return result;
}
