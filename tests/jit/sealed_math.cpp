// Inexact functions give the same bits in a variant, and at every width.
// REQUIRES: avx2
// RUN: rm -rf %t && mkdir %t && cd %t && export SHEAF_CACHE_DIR=cache
// RUN: sheaf++ -fsycl -O1 -fsheaf-vectorize=always %s -o app
// RUN: %cpu SHEAF_SPECIALIZE=off ./app > general
// RUN: %cpu SHEAF_SPECIALIZE=eager SHEAF_LOWERING_LOG=log ./app | cmp - general
// RUN: grep -c 'variant 1 runs' log | grep -x 2
// RUN: sheaf++ -fsycl -O1 -fsheaf-lanes=8 -fsheaf-vectorize=always %s -o narrow
// RUN: %cpu SHEAF_SPECIALIZE=off ./narrow | cmp - general
#include <sycl/sycl.hpp>

#include <iostream>

namespace {

constexpr int functions = 9, steps = 4, items = 64;

template <class T> void apply_all(T *out, T x) {
  const T results[functions] = {sycl::exp(x),  sycl::log(x),        sycl::pow(x, T(1.7)),
                                sycl::sin(x),  sycl::cos(x * 1e6F), sycl::tanh(x),
                                sycl::erfc(x), sycl::pow(T(2), x),  sycl::atan2(x, T(3))};
  for (int which = 0; which < functions; ++which) out[which * items] = results[which];
}

/// A variant knows `seed`, `count` and `spread`. So its arguments are constants, where those of the
/// general code may differ between lanes.
template <class T> void print_results(sycl::queue &queue, int seed, int count, int spread) {
  constexpr int total = steps * functions * items;
  T *const out = sycl::malloc_host<T>(total, queue);
  queue
      .parallel_for(items,
                    [=](std::size_t item) {
                      const int own = static_cast<int>(item) * spread;
#pragma unroll
                      for (int step = 0; step < count; ++step)
                        apply_all(out + step * functions * items + item, T(seed + step + own) / 11);
                    })
      .wait();
  for (int index = 0; index < total; ++index) std::cout << std::hexfloat << out[index] << '\n';
  sycl::free(out, queue);
}

} // namespace

int main(int argc, char **) {
  sycl::queue queue;
  for (const int spread : {0, 1}) {
    print_results<float>(queue, argc + 6, argc + steps - 1, spread * argc);
    print_results<double>(queue, argc + 6, argc + steps - 1, spread * argc);
  }
}
