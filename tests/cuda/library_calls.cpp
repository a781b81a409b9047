// A library's short cuts keep the queue's order, and lose no error.
// RUN: sheaf++ -fsycl -fsycl-targets=nvptx64-nvidia-cuda -fno-sheaf-cubin %s %test_driver -o %t
// RUN: %t
// RUN: not %t queue-stays 2>&1 | grep 'never asked for: planted'
// RUN: not %t queue-goes 2>&1 | grep planted
#include "check.hpp"
#include "gate.hpp"
#include "tests/unit/cuda/test_driver.hpp"

#include <sheaf/library_command.hpp>

extern "C" int cuMemsetD32Async(int *, unsigned, std::size_t, CUstream);

namespace {

constexpr sycl::property::queue::in_order in_order;
int errors = 0;

void count(const sycl::exception_list &list) { errors += static_cast<int>(list.size()); }
void plant() { throw std::runtime_error("planted"); }

std::optional<sycl::event> store(sycl::queue &queue, int *cell, unsigned value) {
  return sheaf::try_call_at_once(queue, "store", [&](std::uintptr_t, std::uintptr_t stream) {
    CHECK_EQ(cuMemsetD32Async(cell, value, 1, sycl::bit_cast<CUstream>(stream)), 0);
  });
}

sycl::event stored(sycl::queue &queue, int *cell, unsigned value) {
  const std::optional<sycl::event> done = store(queue, cell, value);
  CHECK(done.has_value());
  return done.value_or(sycl::event());
}

void calls_keep_their_place(int *cell) {
  sycl::queue queue(count, in_order);
  queue.fill(cell, 1, 1);
  stored(queue, cell, 2).wait();
  CHECK_EQ(*cell, 2);

  test::gate gate(queue);
  CHECK(!store(queue, cell, 3));
  gate.open();
  queue.wait();

  sycl::ext::oneapi::experimental::command_graph graph(queue);
  graph.begin_recording(queue);
  CHECK(!store(queue, cell, 4));
  graph.end_recording();
  sycl::queue on_cpu(sycl::cpu_selector_v);
  CHECK(!store(on_cpu, cell, 5));
  CHECK_EQ(*cell, 2);

  CHECK(sheaf::try_call_at_once(queue, "thrower", [](auto, auto) { plant(); }).has_value());
  queue.wait_and_throw();
  CHECK_EQ(std::exchange(errors, 0), 1);
}

void a_check_sees_the_results_and_holds_nothing_back(int *cell) {
  sycl::queue queue(count, in_order), follower(count);
  int seen = 0;
  const sycl::event first = stored(queue, cell, 6);
  CHECK(sheaf::try_check_after(first, [&] { seen = *cell, plant(); }));
  stored(queue, cell + 1, 7);
  follower.fill(cell + 2, 8, 1, first).wait_and_throw();
  CHECK_EQ(seen, 6);
  queue.wait_and_throw();
  CHECK_EQ(std::exchange(errors, 0), 1);

  test::gate gate(queue);
  CHECK(!sheaf::try_check_after(queue.fill(cell, 9, 1), plant));
  gate.open();
  queue.wait_and_throw();
  CHECK_EQ(errors, 0);
}

void checks_do_not_pile_up(int *cell) {
  sycl::queue queue(count, in_order);
  const auto captured = std::make_shared<int>();
  for (int round = 0; round < 10; ++round) {
    CHECK(sheaf::try_check_after(stored(queue, cell, 0), [captured] {}));
    queue.wait();
  }
  CHECK(captured.use_count() <= 2);
}

} // namespace

int main(int arguments, char **words) {
  sycl::queue queue;
  int *const cells = sycl::malloc_host<int>(3, queue);
  if (arguments > 1) {
    static sycl::queue *const kept =
        words[1] == std::string("queue-stays") ? new sycl::queue : &queue;
    sheaf::try_check_after(stored(*kept, cells, 1), plant);
    return 0;
  }
  calls_keep_their_place(cells);
  a_check_sees_the_results_and_holds_nothing_back(cells);
  checks_do_not_pile_up(cells);
  sycl::free(cells, queue);
}
