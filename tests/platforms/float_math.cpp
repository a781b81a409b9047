// A function of a float needs no double, though MinGW's headers compute several in one.
//
// REQUIRES: aarch64-linux-gnu || x86_64-w64-mingw32
// RUN: %build -fsycl-targets=spir64 %s -o %t.exe
// RUN: %{launch} %t.exe
#include <sycl/sycl.hpp>

#include <cmath>

int main() {
  sycl::queue queue;
  float *const values = sycl::malloc_shared<float>(64, queue);
  // A use of an aspect that is not named here gets a warning, which the test makes an error.
  queue
      .parallel_for(64,
                    [=](sycl::id<1> i) [[sycl::device_has(sycl::aspect::cpu)]] {
                      const float x = static_cast<float>(i[0]) / 32;
                      int exponent = 0;
                      values[i] = std::exp(x) + std::pow(x, x) + std::sinh(x) + std::cosh(x) +
                                  std::tanh(x) + std::hypot(x, x) +
                                  std::ldexp(frexpf(x, &exponent), 2);
                    })
      .wait();
  const bool is_right = std::abs(values[32] - 10.612371F) < 1e-5F;
  sycl::free(values, queue);
  return is_right ? 0 : 1;
}
