// A kernel that starts while the one ahead is ending still sees all that the other wrote, in every
// way of launching. Each reads what other multiprocessors wrote last, and what its own had cached.
#include "require_cuda.hpp"

namespace {

namespace graphs = sycl::ext::oneapi::experimental;

constexpr int rounds_in_row = 16, rows = 200;

/// The types differ, so that the compiler finds the loads read-only.
template <class From, class To>
void step(sycl::queue &queue, const From *from, To *to, std::size_t count) {
  queue.parallel_for(count, [=](std::size_t i) {
    to[i] = static_cast<To>(sycl::min(from[count - 1 - i], from[(i * 33 + 7) & (count - 1)]) + 1);
  });
}

void each_step_sees_the_last(sycl::queue &queue, std::size_t count) {
  auto *const whole = sycl::malloc_device<int>(count, queue);
  auto *const real = sycl::malloc_device<float>(count, queue);
  const auto run_rounds = [&](int rounds) {
    while (rounds-- > 0) {
      step(queue, whole, real, count);
      step(queue, real, whole, count);
    }
  };
  // A value that is read too soon is too small, and the minimum then spreads it.
  const auto check_after = [&](int rounds, const auto &submit_row) {
    queue.fill(whole, 0, count);
    for (int row = 0; row < rows; ++row) submit_row();
    std::vector<int> seen(count);
    queue.copy(whole, seen.data(), count).wait_and_throw();
    CHECK_EQ(std::size_t(std::count(seen.begin(), seen.end(), 2 * rounds * rows)), count);
  };

  check_after(rounds_in_row, [&] { run_rounds(rounds_in_row); });
  check_after(2, [&] {
    run_rounds(2);
    queue.wait();
  });

  graphs::command_graph graph(queue);
  graph.begin_recording(queue);
  run_rounds(rounds_in_row);
  graph.end_recording();
  const auto ready = graph.finalize();
  check_after(rounds_in_row, [&] { queue.ext_oneapi_graph(ready); });
  sycl::free(whole, queue);
  sycl::free(real, queue);
}

} // namespace

int main() {
  sycl::queue queue(test::cuda_device(), sycl::property::queue::in_order());
  for (const std::size_t count : {64, 2048, 1 << 16, 1 << 21})
    each_step_sees_the_last(queue, count);
}
