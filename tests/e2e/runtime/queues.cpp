// Queues, events, barriers, host tasks and their errors.
// BUILD: -O1
#include "gate.hpp"

#include <condition_variable>
#include <thread>

namespace {

using sycl::errc;
using test::is_complete;

template <class Task>
sycl::event on_host(sycl::queue &queue, Task task, const sycl::event &after = {}) {
  return queue.submit([&](sycl::handler &group) {
    group.depends_on(after);
    group.host_task(task);
  });
}

sycl::event append(sycl::queue &queue, std::uint64_t *digits, int digit,
                   const sycl::event &after = {}) {
  return queue.single_task(after, [=] { *digits = *digits * 10 + digit; });
}

void an_in_order_queue_orders_every_kind(std::uint64_t *digits) {
  sycl::queue queue(sycl::property::queue::in_order{});
  std::uint64_t pageable = 0;
  test::gate gate(queue);
  queue.fill<std::uint64_t>(digits, 1, 1);
  append(queue, digits, 2);
  on_host(queue, [=] { *digits = *digits * 10 + 3; });
  queue.copy(digits, &pageable, 1);
  on_host(queue, [&] { pageable = pageable * 10 + 4; });
  queue.copy(&pageable, digits, 1);
  const sycl::event last = append(queue, digits, 5);
  CHECK(!queue.khr_empty());
  gate.open();
  last.wait();
  CHECK(*digits == 12345 && queue.khr_empty());
}

void barriers_order_an_out_of_order_queue(std::uint64_t *digits) {
  sycl::queue queue, other;
  *digits = 0;
  test::gate first(queue), second(other);
  append(queue, digits, 1, first.event);
  const sycl::event barrier = queue.ext_oneapi_submit_barrier();
  const sycl::event two = append(queue, digits, 2);
  queue.ext_oneapi_submit_barrier({two, second.event});
  const sycl::event three = append(queue, digits, 3);
  CHECK(!is_complete(barrier));
  first.open();
  two.wait();
  CHECK(*digits == 12 && !is_complete(three));
  second.open();
  three.wait();
  CHECK_EQ(*digits, 123);

  for (int digit = 4; digit < 10; ++digit) {
    append(queue, digits, digit);
    queue.ext_oneapi_submit_barrier();
  }
  queue.ext_oneapi_submit_barrier().wait();
  CHECK_EQ(*digits, 123456789);
}

void events_know_their_dependencies(std::uint64_t *digits) {
  sycl::queue queue;
  CHECK(is_complete(sycl::event()) && sycl::event() != sycl::event());
  test::gate gate(queue);
  const sycl::event later = append(queue, digits, 0, gate.event);
  CHECK(later.get_wait_list() == std::vector{gate.event});
  CHECK(later.get_backend() == queue.get_backend());
  gate.open();
  later.wait();
  CHECK(later.get_wait_list().empty() && is_complete(gate.event));
}

void profiling_times_are_in_order(std::uint64_t *digits) {
  namespace when = sycl::info::event_profiling;
  sycl::queue plain,
      queue({sycl::property::queue::enable_profiling(), sycl::property::queue::in_order()});
  constexpr std::chrono::nanoseconds nap = std::chrono::milliseconds(2);
  std::uint64_t pageable = 0;
  const sycl::event events[] = {on_host(queue, [&] { std::this_thread::sleep_for(nap); }),
                                append(queue, digits, 0), queue.copy(digits, &pageable, 1),
                                queue.ext_oneapi_submit_barrier()};
  for (const sycl::event &each : events) {
    CHECK(each.get_profiling_info<when::command_submit>() <=
          each.get_profiling_info<when::command_start>());
    CHECK(each.get_profiling_info<when::command_start>() <=
          each.get_profiling_info<when::command_end>());
  }
  const std::uint64_t start = events[0].get_profiling_info<when::command_start>();
  CHECK(events[0].get_profiling_info<when::command_end>() >= start + nap.count());
  CHECK(events[1].get_profiling_info<when::command_start>() > start);
  CHECK_THROWS(errc::invalid, "enable_profiling",
               plain.ext_oneapi_submit_barrier().get_profiling_info<when::command_end>());
}

void host_tasks_may_all_wait_for_each_other() {
  const int count = 8 + static_cast<int>(std::thread::hardware_concurrency());
  sycl::queue queue;
  std::mutex mutex;
  std::condition_variable changed;
  int arrived = 0;
  for (int i = 0; i < count; ++i)
    on_host(queue, [&] {
      std::unique_lock lock(mutex);
      ++arrived;
      changed.notify_all();
      changed.wait(lock, [&] { return arrived == count; });
    });
  queue.wait();
  CHECK_EQ(arrived, count);
}

void a_host_task_may_submit_and_wait(std::uint64_t *digits) {
  sycl::queue queue;
  *digits = 0;
  on_host(queue, [&] { append(queue, digits, 7).wait(); }).wait();
  CHECK_EQ(*digits, 7);
}

void closures_are_gone_when_a_wait_returns() {
  sycl::queue queue;
  for (int round = 0; round < 200; ++round) {
    const auto owned = std::make_shared<int>(0);
    const sycl::event task = on_host(queue, [owned] { ++*owned; });
    round % 2 != 0 ? task.wait() : queue.wait();
    CHECK(*owned == 1 && owned.use_count() == 1);
  }

  bool is_destroyed = false;
  test::gate gate(queue);
  const auto wait_when_destroyed = [&](void *) {
    queue.wait();
    is_destroyed = true;
  };
  on_host(queue, [last = std::shared_ptr<void>(nullptr, wait_when_destroyed)] {}, gate.event);
  gate.open();
  queue.wait();
  CHECK(is_destroyed);
}

void a_dying_queue_delivers_its_errors() {
  std::size_t delivered = 0;
  const auto count = [&](const sycl::exception_list &errors) { delivered += errors.size(); };
  bool ran_after = false;
  {
    sycl::queue queue(count, sycl::property::queue::in_order());
    on_host(queue, [] { throw 1; });
    on_host(queue, [&] { ran_after = true; }).wait();
    CHECK_EQ(delivered, 0);
  }
  CHECK(delivered == 1 && ran_after);
}

void bad_launches_leave_the_queue_usable(std::uint64_t *digits) {
  sycl::queue queue;
  const auto launch = [&](sycl::range<2> global, sycl::range<2> local,
                          std::size_t local_bytes = 1) {
    queue.submit([&](sycl::handler &group) {
      const sycl::local_accessor<char> tile(local_bytes, group);
      group.parallel_for(sycl::nd_range(global, local), [=](sycl::nd_item<2> item) {
        if (item.get_global_linear_id() == 0) *digits = (tile[0] = 9);
      });
    });
  };
  const sycl::device device = queue.get_device();
  const std::size_t most = device.get_info<sycl::info::device::max_work_group_size>();
  CHECK_THROWS(errc::nd_range, "{2, 4} does not divide the range {2, 6}", launch({2, 6}, {2, 4}));
  CHECK_THROWS(errc::nd_range, "does not divide", launch({2, 6}, {0, 2}));
  CHECK_THROWS(errc::nd_range, "above the limit", launch({2, most}, {2, most}));
  CHECK_THROWS(errc::nd_range, "too many work-items", launch({1UL << 32, 1UL << 32}, {1, 1}));
  CHECK_THROWS(errc::nd_range, "too many work-items", launch({1, std::size_t(-4)}, {1, 4}));
  for (const std::size_t bytes :
       {device.get_info<sycl::info::device::local_mem_size>() + 1, ~std::size_t{0}})
    CHECK_THROWS(errc::memory_allocation, "bytes of local memory", launch({1, 1}, {1, 1}, bytes));
  CHECK_THROWS(errc::runtime, "only one command", queue.submit([&](sycl::handler &group) {
    group.memset(digits, 0, 1);
    group.memset(digits, 0, 1);
  }));
  launch({2, 6}, {2, 3});
  queue.wait_and_throw();
  CHECK_EQ(*digits, 9);
}

} // namespace

int main() {
  const sycl::queue queue;
  auto *const digits = sycl::malloc_host<std::uint64_t>(1, queue);
  an_in_order_queue_orders_every_kind(digits);
  barriers_order_an_out_of_order_queue(digits);
  events_know_their_dependencies(digits);
  profiling_times_are_in_order(digits);
  host_tasks_may_all_wait_for_each_other();
  a_host_task_may_submit_and_wait(digits);
  closures_are_gone_when_a_wait_returns();
  a_dying_queue_delivers_its_errors();
  bad_launches_leave_the_queue_usable(digits);
  sycl::free(digits, queue);
}
