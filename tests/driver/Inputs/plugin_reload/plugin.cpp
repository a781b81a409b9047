// Built twice, with different ENTRY and FACTOR, into two libraries with distinct kernels.
#include <sycl/sycl.hpp>

#ifndef FACTOR
#define FACTOR 1
#endif

// Each load starts from the initial value again.
static sycl::ext::oneapi::experimental::device_global<int> factor{FACTOR};

extern "C" int ENTRY(sycl::queue &q, int x) {
  int result = 0;
  {
    sycl::buffer<int> buf{&result, 1};
    q.submit([&](sycl::handler &h) {
      sycl::accessor out{buf, h, sycl::write_only};
      h.single_task([=] { out[0] = x * std::exchange(factor.get(), 0); });
    });
  }
  return result;
}
