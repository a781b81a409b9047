// A hot kernel meets each other width in a match. Every launch gives the same results, also one
// that two widths share.
// REQUIRES: avx2
// RUN: rm -rf %t && mkdir %t && cd %t && export SHEAF_CACHE_DIR=cache SHEAF_LOWERING_LOG=log
// RUN: sheaf++ -fsycl -I %S/../e2e/support -O1 %s -o app
// RUN: %cpu SHEAF_CPU_THREADS=3 ./app && FileCheck %s < log && rm log
// RUN: %cpu SHEAF_CPU_THREADS=1 ./app && FileCheck %s < log
// CHECK: 'rows': the general code {{beats|does not beat}} width
// CHECK: 'rows': width {{[0-9]+}} {{beats|does not beat}}
// CHECK: 'groups': width {{[0-9]+}} {{beats|does not beat}}
// CHECK: 'roots': gets no variants
// CHECK: 'roots': width {{[0-9]+}} {{beats|does not beat}}
#include "Inputs/log.hpp"
#include "check.hpp"

class rows;
class groups;
class roots;

namespace {

// Neither is a multiple of any width.
constexpr std::size_t width = 203, height = 1001, count = width * height;

unsigned mix(unsigned value) {
  for (unsigned round = value % 8; round < 16; ++round) value = value * 2654435761U + (value >> 9);
  return value;
}

/// A unit that is left out, or run twice, changes its element of `out`.
template <class Launch>
void launch_through_a_round(const std::string &kernel, int rivals, unsigned *out,
                            const Launch &launch) {
  std::vector<unsigned> first;
  while (logged(kernel, "': width") < rivals) {
    std::fill_n(out, count, 1U);
    launch().wait();
    if (first.empty()) first.assign(out, out + count);
    CHECK(std::equal(first.begin(), first.end(), out));
  }
}

} // namespace

int main() {
  sycl::queue queue;
  unsigned *const out = sycl::malloc_host<unsigned>(count, queue);

  launch_through_a_round("rows", 3, out, [&] {
    return queue.parallel_for<rows>(sycl::range(height, width), [=](sycl::item<2> item) {
      out[item.get_linear_id()] += mix(item.get_linear_id());
    });
  });
  CHECK_EQ(out[count - 1], 1 + mix(count - 1));

  launch_through_a_round("groups", 3, out, [&] {
    return queue.submit([&](sycl::handler &group) {
      const sycl::local_accessor<unsigned> shared(width, group);
      group.parallel_for<groups>(sycl::nd_range<1>(count, width), [=](sycl::nd_item<1> item) {
        const unsigned own = item.get_local_id(0), kept = mix(item.get_global_id(0));
        shared[own] = kept;
        sycl::group_barrier(item.get_group());
        out[item.get_global_id(0)] += shared[width - 1 - own] ^ kept;
      });
    });
  });
  CHECK_EQ(out[0], 1 + (mix(width - 1) ^ mix(0)));

  launch_through_a_round("roots", 1, out, [&] {
    return queue.parallel_for<roots>(count, [=](std::size_t i) {
      out[i] += sycl::bit_cast<unsigned>(sycl::exp(sycl::rsqrt(static_cast<float>(i + 1))));
    });
  });
  sycl::free(out, queue);
}
