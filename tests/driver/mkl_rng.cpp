// What the random numbers lack is refused by name.
// RUN: not sheaf++ -fsycl -fsyntax-only -DMISUSE %s 2>&1 | FileCheck %s

// Any other copy of the headers comes first.
// RUN: mkdir -p %t/oneapi && echo "#error the other copy" > %t/oneapi/mkl.hpp
// RUN: not sheaf++ -fsycl -isystem %t -M %s 2>&1 | grep "error: the other copy"

// Distributions of floats and integers use no double, even where nothing is optimised.
// RUN: sheaf++ -fsycl -O0 -c %s -o %t.o 2>&1 \
// RUN:   | FileCheck %s --check-prefix=FP64 --implicit-check-not=warning:
#include <oneapi/mkl.hpp>
#include <oneapi/mkl/rng/device.hpp>

namespace rng = oneapi::mkl::rng;

#ifdef MISUSE
void misuse(sycl::queue queue, rng::mrg32k3a &engine, rng::device::mrg32k3a<> &small) {
  // CHECK-DAG: error: {{.*}} Sheaf lacks the engine sfmt19937
  rng::sfmt19937 twister(queue, 1);
  // CHECK-DAG: error: {{.*}} Sheaf lacks the distribution multinomial
  rng::multinomial<int> dice;
  // CHECK-DAG: error: {{.*}} only mcg31m1 and mcg59 can leapfrog
  rng::leapfrog(engine, 0, 2);
  // CHECK-DAG: error: {{.*}} VecSize must be 1, 2, 3, 4, 8 or 16
  rng::device::mcg59<5> five;
  // CHECK-DAG: error: {{.*}} oneapi::mkl::rng::gaussian gives float or double
  rng::gaussian<int> whole;
  // CHECK-DAG: error: {{.*}} must be one of exponential_method
  rng::exponential<float, rng::gaussian_method::icdf> mixed;
  // CHECK-DAG: error: {{.*}} uniform_bits needs philox4x32x10, mcg59 or mt19937
  rng::device::generate(rng::uniform_bits(), small);
  // CHECK-DAG: error: {{.*}} only mcg59 has 64-bit words
  rng::device::generate(rng::bits<std::uint64_t>(), small);
}
#else
template <class... Distributions> float sum_of() {
  rng::device::philox4x32x10<> philox(1, 2);
  rng::device::mrg32k3a<> mrg(1, 2);
  rng::device::mcg31m1<> mcg31(1, 2);
  rng::device::mcg59<> mcg59(1, 2);
  const auto from = [](auto &engine) {
    return (float(rng::device::generate(Distributions(), engine)) + ...);
  };
  return from(philox) + from(mrg) + from(mcg31) + from(mcg59);
}

void launch(sycl::queue queue, float *out) {
  queue.single_task([=]() [[sycl::device_has()]] {
    *out = sum_of<rng::uniform<>, rng::device::uniform<int>, rng::uniform<long>, rng::gaussian<>,
                  rng::gaussian<float, rng::gaussian_method::icdf>, rng::lognormal<>,
                  rng::exponential<>, rng::rayleigh<>, rng::gumbel<>, rng::cauchy<>, rng::laplace<>,
                  rng::weibull<>, rng::gamma<>, rng::beta<>, rng::chi_square<>, rng::bernoulli<>,
                  rng::geometric<>, rng::bits<>>();
  });
  // FP64: warning: {{.*}} 'counts' uses the aspect 'fp64'
  queue.single_task<class counts>([=]()
                                      [[sycl::device_has()]] { *out = sum_of<rng::poisson<>>(); });
}
#endif
