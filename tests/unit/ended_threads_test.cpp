// The CPU's queues after Windows has ended all other threads, wherever they were.
#include "runtime/backends/cpu/pool.hpp"

#include <gtest/gtest.h>

// CMake links with `--wrap` for `other_threads_are_gone`.
bool always_gone() noexcept asm("__wrap__ZN5sheaf22other_threads_are_goneEv");
bool always_gone() noexcept { return true; }

namespace {

using namespace sheaf::backend::cpu;

struct counting_task final : task {
  counting_task(const std::byte *, int *runs) : runs(runs) {}

  bool run(work_queue &, runner &) noexcept override {
    ++*runs;
    return true;
  }

  int *runs;
};

TEST(ended_threads, a_waiter_takes_over_an_idle_queue_that_a_worker_never_released) {
  static pool &threads = *new pool(2);
  const auto queue = std::make_shared<work_queue>(threads);
  runner ended(runner::role::worker, 1, 2);
  ASSERT_TRUE(queue->try_claim(ended));

  int runs = 0;
  queue->enqueue<counting_task>({}, 1, &runs);
  ASSERT_EQ(queue->owner(), nullptr);
  queue->wait(queue->enqueued());
  EXPECT_EQ(runs, 1);
}

TEST(ended_threads, a_task_that_was_cut_off_is_not_run_again) {
  static pool &threads = *new pool(2);
  const auto queue = std::make_shared<work_queue>(threads);
  int runs = 0;
  queue->enqueue<counting_task>({}, 1, &runs);
  runner ended(runner::role::worker, 1, 2);
  ASSERT_TRUE(queue->try_claim(ended));

  queue->enqueue<counting_task>({}, 1, &runs);
  EXPECT_EQ(queue->owner(), &ended);
}

} // namespace
