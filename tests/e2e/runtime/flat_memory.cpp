// Memory does not grow with the number of commands or queues.
// Usage: flat_memory [submissions [queues]]
// BUILD: -O1
#include "check.hpp"
#include "system.hpp"

namespace {

/// A batch leaves nothing running. The first ones fill the runtime's pools.
template <class Batch> void check_flat(const char *what, long batches, const Batch &batch) {
#ifdef TEST_KERNELS_DO_NOT_RUN
  // Intel's driver takes over 1 MiB for a stream, and timing decides when a queue opens all four.
  constexpr std::size_t allowance = 5 << 20;
#else
  constexpr std::size_t allowance = 1 << 20;
#endif
  for (int i = 0; i < 10; ++i) batch();
  const std::size_t before = test::heap_bytes();
  for (long i = 0; i < batches; ++i) batch();
  const std::size_t after = test::heap_bytes();
  std::printf("%s: %zu KiB before, %zu KiB after\n", what, before >> 10, after >> 10);
  CHECK_HOST(after < before + allowance);
}

} // namespace

int main(int count, char **arguments) {
  constexpr int batch = 1000;
  const long batches = (count > 1 ? std::stol(arguments[1]) : 100'000) / batch;
  const long queues = count > 2 ? std::stol(arguments[2]) : 20'000;

  sycl::queue in_order(sycl::property::queue::in_order{}), queue;
  long *const total = sycl::malloc_device<long>(1, queue);
  queue.memset(total, 0, sizeof *total).wait();
  long wanted = 0;
  const auto step = [&](sycl::queue &on, const sycl::event &after) {
    ++wanted;
    return on.single_task(after, [=] { ++*total; });
  };

  sycl::event last;
  check_flat("in order", batches, [&] {
    for (int i = 0; i < batch; ++i) step(in_order, last);
    in_order.wait();
  });
  check_flat("chained by events, with host tasks", batches, [&] {
    last = queue.submit([](sycl::handler &group) { group.host_task([] {}); });
    for (int i = 1; i < batch; ++i) last = step(queue, last);
    last.wait();
  });

  // Drivers keep a long pattern in memory of their own.
  std::array<long, 2> *const pairs = sycl::malloc_device<std::array<long, 2>>(6, queue);
  check_flat("fills and copies", count > 1 ? batches : 1, [&] {
    for (long i = 0; i < batch; ++i) {
      in_order.fill(pairs, std::array{i, -i}, 3);
      in_order.copy(pairs, pairs + 3, 3);
    }
    in_order.wait();
  });
  sycl::free(pairs, queue);

  const int one = 1;
  sycl::buffer<int> input(&one, 1);
  check_flat("reading a buffer", batches, [&] {
    for (int i = 0; i < batch; ++i, ++wanted)
      in_order.submit([&](sycl::handler &group) {
        const sycl::accessor amount(input, group, sycl::read_only);
        group.single_task([=] { *total += amount[0]; });
      });
    in_order.wait();
  });
  check_flat("queues", queues / 100, [&] {
    for (int i = 0; i < 100; ++i) {
      sycl::queue brief;
      last = step(brief, last);
    }
    last.wait();
  });

  long found = 0;
  queue.copy(total, &found, 1).wait();
  CHECK_EQ(found, wanted);
  sycl::free(total, queue);
}
