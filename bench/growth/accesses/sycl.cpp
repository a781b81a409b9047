// Loads and stores in one block: contiguous, far apart, and at computed places.
#include "support/growth.hpp"

int main() {
  constexpr int items = bench::growth_items;
  sycl::queue queue;
  int *in = sycl::malloc_shared<int>(items * SIZE, queue);
  int *out = sycl::malloc_shared<int>(items * SIZE, queue);
  for (int i = 0; i < items * SIZE; ++i) in[i] = i * 7 % items;
  const auto element = [=](int item, int number) {
    return in[item * SIZE + number] + in[in[number * items + item]];
  };
  queue
      .parallel_for(items,
                    [=](sycl::id<1> id) {
                      const int item = id[0];
                      bench::write_out(
                          [&](int number) { out[number * items + item] = element(item, number); });
                    })
      .wait();
  for (int i = 0; i < items * SIZE; ++i)
    bench::expect_near("out", i, out[i], element(i % items, i / items), 0);
  sycl::free(in, queue);
  sycl::free(out, queue);
}
