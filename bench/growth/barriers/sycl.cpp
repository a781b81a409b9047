// Rounds of an exchange through local memory, with two barriers each.
#include "support/growth.hpp"

int main() {
  constexpr int width = 64;
  sycl::queue queue;
  auto *out = sycl::malloc_shared<std::uint32_t>(width, queue);
  queue.submit([&](sycl::handler &handler) {
    const sycl::local_accessor<std::uint32_t> tile(width, handler);
    handler.parallel_for(sycl::nd_range<1>(width, width), [=](sycl::nd_item<1> item) {
      const int id = item.get_local_id(0);
      std::uint32_t value = id;
      bench::write_out([&](int number) {
        tile[id] = value;
        sycl::group_barrier(item.get_group());
        value = value * 31 + tile[(id + number) % width];
        sycl::group_barrier(item.get_group());
      });
      out[id] = value;
    });
  });
  queue.wait();

  std::vector<std::uint32_t> now(width);
  std::iota(now.begin(), now.end(), 0);
  for (int number = 0; number < SIZE; ++number) {
    const std::vector<std::uint32_t> before = now;
    for (int id = 0; id < width; ++id) now[id] = before[id] * 31 + before[(id + number) % width];
  }
  bench::expect_all("out", now, 0, [&](int id) { return out[id]; });
  sycl::free(out, queue);
}
