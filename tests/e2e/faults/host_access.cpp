// The host shares a buffer with commands, through host accessors or under a mutex.
// BUILD: -O1
#include "check.hpp"
#include "gate.hpp"
#include "system.hpp"

#include <optional>
#include <thread>

namespace {

sycl::event add_one(sycl::queue &queue, sycl::buffer<int, 2> &grid) {
  return queue.submit([&](sycl::handler &group) {
    const sycl::accessor all(grid, group);
    group.parallel_for(grid.get_range(), [=](sycl::id<2> at) { ++all[at]; });
  });
}

void disjoint_ranges_are_open_together(sycl::queue &queue) {
  std::array<int, 6> data{};
  {
    sycl::buffer<int, 2> grid(data.data(), {2, 3});
    add_one(queue, grid);
    const auto column = [&](std::size_t number) {
      return sycl::host_accessor(grid, sycl::range(2, 1), sycl::id(0, number));
    };
    std::optional first = column(0);
    std::optional<sycl::event> later;
    {
      const auto second = column(1);
      const sycl::host_accessor third(grid, sycl::range(2, 1), sycl::id(0, 2), sycl::read_only);
      second[1][0] += 10 * third[0][0];
      later = add_one(queue, grid);
    }
    CHECK(!test::is_complete(*later));
    (*first)[0][0] *= 5;
    first.reset();
  }
  CHECK(data == std::array{6, 2, 2, 2, 12, 2});
}

void a_wait_for_the_own_accessor_throws(sycl::queue &queue) {
  constexpr sycl::errc code = sycl::errc::runtime;
  std::array<int, 4> data{};
  {
    sycl::buffer<int, 2> grid(data.data(), {2, 2});
    const sycl::host_accessor held(grid, sycl::range(1, 2));
    held[0][1] = 7;
    CHECK_THROWS(code, "for ever", sycl::host_accessor(grid, sycl::read_only));
    const sycl::event behind = add_one(queue, grid);
    CHECK_THROWS(code, "for ever", behind.wait());
    CHECK_THROWS(code, "for ever", queue.wait());
    CHECK_THROWS(code, "for ever", sycl::host_accessor(grid, sycl::write_only, sycl::no_init));
  }
  CHECK(data == std::array{1, 8, 1, 1});
}

/// A thread that sleeps by the clock could be about to end the accessor, were that not local.
void a_local_accessor_is_seen_beside_other_threads() {
  std::promise<void> done;
  std::thread watchdog([&] { done.get_future().wait_for(std::chrono::hours(1)); });
  sycl::buffer<int> value(1);
  const sycl::host_accessor first(value);
  CHECK_THROWS(sycl::errc::runtime, "for ever", sycl::host_accessor{value});
  done.set_value();
  watchdog.join();
}

void another_thread_may_end_the_accessor() {
  sycl::buffer<int> value(1);
  std::optional first = sycl::host_accessor(value);
  std::thread writer([&] {
    // Long enough for the main thread to look for a deadlock several times.
    std::this_thread::sleep_for(std::chrono::milliseconds(200));
    (*first)[0] = 3;
    first.reset();
  });
  CHECK_EQ(sycl::host_accessor(value)[0], 3);
  writer.join();
}

void commands_run_under_the_mutex(sycl::queue &queue) {
  std::mutex mutex;
  std::array<int, 4> data{};
  sycl::buffer<int, 2> grid(data.data(), {2, 2}, sycl::property::buffer::use_mutex(mutex));
  grid.set_write_back(false);
  for (int round = 0; round < 3; ++round) {
    std::unique_lock lock(mutex);
    const sycl::event added = add_one(queue, grid);
    // Without the mutex, the first kernel would be done before this one on any one stream.
    queue.single_task([] {}).wait();
    CHECK(!test::is_complete(added) && data[3] == 11 * round);
    data[3] += 10;
    lock.unlock();
    added.wait();
    lock.lock();
    CHECK(data[0] == round + 1 && data[3] == 11 * (round + 1));
  }
}

} // namespace

int main() {
  sycl::queue queue;
  disjoint_ranges_are_open_together(queue);
  if (!test::is_emulated()) {
    a_wait_for_the_own_accessor_throws(queue);
    a_local_accessor_is_seen_beside_other_threads();
  }
  another_thread_may_end_the_accessor();
  commands_run_under_the_mutex(queue);
}
