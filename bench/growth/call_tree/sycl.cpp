// Calls that multiply, as in field arithmetic: each level calls the one below four times. SIZE is
// the least number of calls at the lowest level.
#include "support/growth.hpp"

using word = std::uint64_t;

template <int Calls> word mix(word a, word b) {
  if constexpr (Calls <= 1) {
    word low = a * b;
    const word high = (a >> 32) * (b >> 32);
    if (low < high) low += 0xffffffff;
    return (low ^ (low >> 29)) - high + b;
  } else {
    constexpr int quarter = (Calls + 3) / 4;
    const word c = mix<quarter>(a, b + Calls), d = mix<quarter>(b, c);
    return mix<quarter>(mix<quarter>(c, d), a) + d;
  }
}

int main() {
  constexpr word seed = 0x9e3779b97f4a7c15;
  sycl::queue queue;
  word *out = sycl::malloc_shared<word>(bench::growth_items, queue);
  queue.parallel_for(bench::growth_items, [=](sycl::id<1> i) { out[i] = mix<SIZE>(i[0], seed); })
      .wait();
  for (int i = 0; i < bench::growth_items; ++i)
    bench::expect_near("differs", i, out[i] != mix<SIZE>(i, seed), 0, 0);
  sycl::free(out, queue);
}
