// A matrix product's variant runs four rows at once, and another kernel meets such a stack in a
// match. The sizes leave rows over, in each plane and at the end of each thread's share.
// REQUIRES: avx2
// RUN: rm -rf %t && mkdir %t && cd %t && export SHEAF_CACHE_DIR=cache SHEAF_LOWERING_LOG=log
// RUN: sheaf++ -fsycl -I %S/../e2e/support -O1 %s -o app
// RUN: %cpu SHEAF_CPU_THREADS=3 ./app && FileCheck %s < log
// CHECK: 'products': {{.*}}beat{{s?}} width {{[0-9]+}} x 4
// CHECK: 'guarded': {{.*}}beat{{s?}} width {{[0-9]+}} x 4
// CHECK: 'neighbours': width {{[0-9]+}} x 4 {{beats|does not beat}}
#include "Inputs/log.hpp"
#include "check.hpp"

class products;
class guarded;
class neighbours;

namespace {

constexpr std::size_t planes = 3, height = 201, width = 75, count = planes * height * width;
constexpr std::size_t depth = 70;

unsigned product(const unsigned *in, std::size_t row, std::size_t x, std::size_t terms) {
  unsigned sum = 0;
  for (std::size_t k = 0; k < terms; ++k) sum += in[row * terms + k] * in[k * width + x];
  return sum;
}

unsigned blend(const unsigned *in, std::size_t row, std::size_t x) {
  return in[row * width + x] * 3 + in[(row + 1) * width + x];
}

/// A work-item that is left out, or run twice, changes its element of `out`.
template <class Launch, class Formula>
void launch_until_match(const std::string &kernel, unsigned *out, const Launch &launch,
                        const Formula &formula) {
  std::vector<unsigned> expected(count);
  for (std::size_t at = 0; at < count; ++at) expected[at] = 1 + formula(at / width, at % width);
  for (bool is_last = false; !is_last;) {
    is_last = logged(kernel, " x 4") != 0;
    std::fill_n(out, count, 1U);
    launch().wait();
    CHECK(std::equal(expected.begin(), expected.end(), out));
  }
}

} // namespace

int main(int arguments, char **) {
  sycl::queue queue;
  unsigned *const in = sycl::malloc_host<unsigned>(count + width, queue);
  unsigned *const out = sycl::malloc_host<unsigned>(count, queue);
  for (std::size_t at = 0; at < count + width; ++at) in[at] = at * 2654435761U;
  const std::size_t terms = depth * arguments;
  const auto of_product = [=](std::size_t row, std::size_t x) {
    return product(in, row, x, terms);
  };
  const auto of_blend = [=](std::size_t row, std::size_t x) { return blend(in, row, x); };

  const auto over_range = [&] {
    return queue.parallel_for<products>(
        sycl::range(planes, height, width), [=](sycl::item<3> item) {
          out[item.get_linear_id()] += of_product(item[0] * height + item[1], item[2]);
        });
  };
  launch_until_match("products", out, over_range, of_product);

  const auto over_groups = [&] {
    const sycl::nd_range<2> padded({608, 80}, {16, 16});
    return queue.parallel_for<guarded>(padded, [=](sycl::nd_item<2> item) {
      const std::size_t row = item.get_global_id(0), x = item.get_global_id(1);
      if (row < planes * height && x < width) out[row * width + x] += of_product(row, x);
    });
  };
  launch_until_match("guarded", out, over_groups, of_product);

  const auto over_neighbours = [&] {
    return queue.parallel_for<neighbours>(
        sycl::range(planes * height, width), [=](sycl::item<2> item) {
          out[item.get_linear_id()] +=
              of_blend(item[0], item[1]) + of_product(item[0], 0) * item[1];
        });
  };
  launch_until_match("neighbours", out, over_neighbours, [&](std::size_t row, std::size_t x) {
    return of_blend(row, x) + of_product(row, 0) * static_cast<unsigned>(x);
  });
  sycl::free(in, queue);
  sycl::free(out, queue);
}
