// Long runs of small launches, which the back end turns into graphs by itself, keep their order,
// their arguments and their events, and start with no further call.
#include "require_cuda.hpp"

#include <random>

namespace {

using flag = sycl::atomic_ref<unsigned, sycl::memory_order::relaxed, sycl::memory_scope::system>;

constexpr std::size_t cells = 512;

unsigned mixed(unsigned value, unsigned step) { return value * 31 + step; }

/// Kernels, ranges and arguments change from launch to launch, with other work in between.
void random_bursts(sycl::queue &queue) {
  auto *const values = sycl::malloc_device<unsigned>(cells, queue);
  auto *const seen = sycl::malloc_host<unsigned>(cells, queue);
  std::vector<unsigned> expected(cells, 1);
  queue.fill(values, 1U, cells);
  std::mt19937 random(7); // NOLINT(bugprone-random-generator-seed): the same program each time
  for (unsigned step = 0; step < 60'000; ++step) {
    const std::size_t count = 1 + random() % cells;
    if (const unsigned choice = random() % 200; choice == 0) {
      queue.copy(values, seen, cells).wait();
      CHECK(std::equal(expected.begin(), expected.end(), seen));
    } else if (choice == 1) {
      sycl::event first = queue.single_task([=] { seen[0] = values[0]; });
      for (int later = 0; later < 40; ++later) queue.single_task([] {});
      first.wait();
      CHECK_EQ(seen[0], expected[0]);
    } else if (choice < 100) {
      queue.parallel_for(count, [=](std::size_t i) { values[i] = mixed(values[i], step); });
      for (std::size_t i = 0; i < count; ++i) expected[i] = mixed(expected[i], step);
    } else {
      queue.single_task([=] { values[count - 1] ^= values[0] >> 3; });
      expected[count - 1] ^= expected[0] >> 3;
    }
  }
  queue.copy(values, seen, cells).wait();
  CHECK(std::equal(expected.begin(), expected.end(), seen));
  sycl::free(values, queue);
  sycl::free(seen, queue);
}

void bursts_on_buffers() {
  sycl::queue queue(test::cuda_device());
  sycl::buffer<unsigned> even(cells), odd(cells);
  sycl::host_accessor(even, sycl::no_init)[0] = 1;
  unsigned expected = 1;
  for (unsigned step = 0; step < 20'000; ++step) {
    sycl::buffer<unsigned> &from = step % 2 ? odd : even, &to = step % 2 ? even : odd;
    queue.submit([&](sycl::handler &group) {
      const sycl::accessor in(from, group, sycl::read_only);
      const sycl::accessor out(to, group, sycl::write_only, sycl::no_init);
      group.single_task([=] { out[0] = mixed(in[0], step); });
    });
    if (step % 777 == 0) CHECK_EQ(sycl::host_accessor(from, sycl::read_only)[0], expected);
    expected = mixed(expected, step);
  }
  CHECK_EQ(sycl::host_accessor(even, sycl::read_only)[0], expected);
}

/// Making a graph must not wait for a running kernel, and the host makes no call to help.
void a_burst_releases_a_waiting_kernel(sycl::queue &queue) {
  sycl::queue other(queue.get_device(), sycl::property::queue::in_order());
  auto *const words = sycl::malloc_host<unsigned>(2, queue);
  for (const unsigned launches : {1, 5000, 13, 77}) {
    words[0] = words[1] = 0;
    const auto burst = [&] {
      for (unsigned step = 1; step <= launches; ++step)
        other.single_task([=] { flag(words[0]).store(step); });
    };
    if (launches == 1) burst(); // The first round loads both kernels.
    queue.single_task([=] {
      while (flag(words[0]).load() != launches) {
      }
      flag(words[1]).store(1);
    });
    if (launches != 1) burst();
    while (flag(words[1]).load() == 0) {
    }
    other.wait();
    queue.wait();
  }
  sycl::free(words, queue);
}

} // namespace

int main() {
  sycl::queue queue(test::cuda_device(), sycl::property::queue::in_order());
  a_burst_releases_a_waiting_kernel(queue);
  random_bursts(queue);
  bursts_on_buffers();
}
