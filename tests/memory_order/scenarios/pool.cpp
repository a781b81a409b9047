// The CPU's pool, its queues and its shared loops.
#include "tests/memory_order/scenarios/cpu_work.hpp"
#include "tests/memory_order/scenarios/scenario.hpp"

namespace {

using namespace sheaf::backend;
using namespace sheaf::model;

/// Made while the subject loads, because the code that makes it is not instrumented.
const std::vector<unsigned> &cores = sheaf::process_cores();

cpu::pool &make_pool(unsigned threads) { return *new cpu::pool(threads); }
cpu::pool &make_confined_pool(unsigned threads) { return *new cpu::pool(threads, cores); }
stream &make_stream(cpu::pool &threads) { return *new cpu::cpu_stream(threads, 0); }

using counters = std::array<int, 4>;

cpu::loop counting(counters &values, std::uint64_t expected_ticks = 0) {
  const auto body = [](const void *context, cpu::runner &, std::uint64_t first,
                       std::uint64_t last) noexcept {
    for (; first != last; ++first) ++(*static_cast<counters *>(const_cast<void *>(context)))[first];
  };
  return {body, &values, values.size(), 1, expected_ticks};
}

bool all_are(const counters &values, int expected) {
  return std::ranges::count(values, expected) == std::ssize(values);
}

/// Runs a loop as a kernel's launch does.
struct loop_task final : cpu::task {
  loop_task(const std::byte *, cpu::loop work) : work(work) {}

  bool run(cpu::work_queue &queue, cpu::runner &thread) noexcept override {
    queue.threads().run(work, thread);
    return true;
  }

  cpu::loop work;
};

struct number_task final : cpu::task {
  explicit number_task(int number) : number(number) {}

  bool run(cpu::work_queue &, cpu::runner &) noexcept override { return true; }

  int number;
};

} // namespace

// A helper may come at any time: during a loop, between two, or during the next.
SCENARIO(job_gate) {
  counters values{};
  cpu::runner owner(cpu::runner::role::waiter, 0, 2), helper(cpu::runner::role::worker, 1, 2);
  cpu::job &shared = owner.own_job;
  together(
      [&] {
        for (int round = 1; round <= 2; ++round) {
          shared.open(counting(values), 1, 2, owner.seat);
          shared.run_as_owner(owner);
          shared.await_helpers(0);
          EXPECT(all_are(values, round));
        }
      },
      [&] {
        for (int attempt = 0; attempt != 2; ++attempt) {
          if (!shared.try_enter()) continue;
          shared.help(helper);
          shared.leave();
        }
      });
}

// Work starts with no further call, even if it arrives as the last worker goes to sleep.
SCENARIO(unattended_work) {
  stream &line = make_stream(make_pool(2));
  int value = 0;
  for (int round = 1; round <= 2; ++round) {
    auto &has_run = *new flag;
    add_work(line, [&] {
      ++value;
      has_run.raise();
    });
    has_run.wait();
    EXPECT(value == round);
  }
}

// One queue's work blocks a worker until another queue's work has run.
SCENARIO(watch_passes_on) {
  cpu::pool &threads = make_pool(3);
  stream &blocked = make_stream(threads), &other = make_stream(threads);
  flag &is_released = *new flag, &has_ended = *new flag;
  // A queue's first task takes the pool's lock, which would order the rest.
  add_work(other, [] {});
  add_work(blocked, [&] {
    is_released.wait();
    has_ended.raise();
  });
  add_work(other, [&] { is_released.raise(); });
  has_ended.wait();
}

// The queue passes between a worker and a waiting thread, which leaves the last task behind.
SCENARIO(waiter_claims_queue) {
  stream &line = make_stream(make_pool(2));
  int early = 0, late = 0;
  flag &has_run = *new flag;
  add_work(line, [&] { ++early; });
  add_work(line, [&] { ++early; });
  const auto middle = line.mark(timing::untimed);
  add_work(line, [&] {
    late = early;
    has_run.raise();
  });
  middle->wait();
  EXPECT(early == 2);
  has_run.wait();
  EXPECT(late == 2);
}

SCENARIO(two_waiters) {
  stream &line = make_stream(make_pool(2));
  const auto submit_and_wait = [&, submitting = std::make_shared<std::mutex>()] {
    int value = 0;
    std::unique_lock lock(*submitting);
    add_work(line, [&] { value = 1; });
    lock.unlock();
    line.synchronize();
    EXPECT(value == 1);
  };
  together(submit_and_wait, submit_and_wait);
}

// A sub-device's waiters run nothing, so each depends on being woken at its own ticket.
SCENARIO(confined_waiters) {
  stream &line = make_stream(make_confined_pool(1));
  int first = 0, second = 0;
  add_work(line, [&] { first = 1; });
  const auto middle = line.mark(timing::untimed);
  add_work(line, [&] { second = 1; });
  together(
      [&] {
        line.synchronize();
        EXPECT(second == 1);
      },
      [&] {
        middle->wait();
        EXPECT(first == 1);
      });
}

// A worker leaves a queue that waits for another, and has to be called back to it.
SCENARIO(stalled_queue) {
  cpu::pool &threads = make_pool(2 + choose(2));
  stream &later = make_stream(threads), &earlier = make_stream(threads);
  int value = 0;
  flag &has_run = *new flag;
  add_work(later, [] {});
  add_work(earlier, [&] { value = 1; });
  const auto written = earlier.mark(timing::untimed);
  later.wait_for(*written);
  add_work(later, [&] {
    EXPECT(value == 1);
    has_run.raise();
  });
  if (choose(2) == 0) written->wait();
  has_run.wait();
}

// Workers, the reserve and the waiter all help, with loops that are posted or left to the scout.
SCENARIO(shared_loops) {
  const auto queue = std::make_shared<cpu::work_queue>(make_pool(2 + choose(2)));
  counters values{};
  queue->enqueue<loop_task>({}, 1, counting(values));
  queue->enqueue<loop_task>({}, 1, counting(values, choose(2)));
  queue->enqueue<loop_task>({}, 1, counting(values));
  spin_until([&, polled = choose(4)] { return queue->done() >= polled; });
  queue->wait(3);
  EXPECT(all_are(values, 3));
}

// Threads that wait for unrelated queues pass the pool's spare runners between them.
SCENARIO(borrowed_runners) {
  cpu::pool &threads = make_pool(2);
  const auto borrow = [&] {
    const cpu::pool::borrowed_runner waiter(threads);
    EXPECT(++waiter->unattended_ticks <= 3);
  };
  together(borrow, borrow, borrow);
}

// Each task fills a block, so the blocks go round between the two threads.
SCENARIO(task_blocks) {
  constexpr int count = 4;
  cpu::task_list tasks;
  std::atomic<int> appended = 0;
  together(
      [&] {
        for (int number = 0; number != count; ++number) {
          new (tasks.append(sizeof(number_task), 10'000, 1).task) number_task(number);
          appended.store(number + 1, std::memory_order_release);
        }
      },
      [&] {
        for (int number = 0; number != count; ++number) {
          spin_until([&] { return appended.load(std::memory_order_acquire) > number; });
          EXPECT(static_cast<number_task &>(tasks.front()).number == number);
          tasks.pop_front();
        }
      });
}
