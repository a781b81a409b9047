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

  test::gate running(queue);
  const std::uint64_t began = running.event.get_profiling_info<when::command_start>();
  running.open();
  CHECK(began <= running.event.get_profiling_info<when::command_end>());
  CHECK_EQ(running.event.get_profiling_info<when::command_start>(), began);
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

void many_host_tasks_may_wait_for_tasks_of_their_own() {
  constexpr int count = 1000;
  sycl::queue queue;
  std::atomic<int> seen = 0;
  for (int i = 0; i < count; ++i)
    on_host(queue, [&] {
      bool has_run = false;
      on_host(queue, [&] { has_run = true; }).wait();
      seen += has_run;
    });
  queue.wait();
  CHECK_EQ(seen.load(), count);
}

/// So many that the group looks them up in an index.
void a_group_may_have_many_accessors() {
  constexpr int count = 100;
  sycl::queue queue;
  std::vector<sycl::buffer<int>> buffers;
  std::vector<sycl::accessor<int, 1, sycl::access_mode::write, sycl::target::host_task>> views;
  views.reserve(count);
  for (int i = 0; i < count; ++i) views.emplace_back(buffers.emplace_back(1));
  queue.submit([&](sycl::handler &handler) {
    for (int round = 0; round < 2; ++round)
      for (const auto &view : views) handler.require(view);
    handler.host_task([views] {
      for (int i = 0; i < count; ++i) views[i][0] = i;
    });
  });
  for (int i = 0; i < count; ++i) CHECK_EQ(sycl::host_accessor(buffers[i])[0], i);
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

void an_event_delivers_the_errors_of_what_it_waited_for() {
  std::size_t delivered = 0;
  const auto count = [&](const sycl::exception_list &errors) { delivered += errors.size(); };
  sycl::queue first(count), second(count), third(count), unrelated(count);
  on_host(unrelated, [] { throw 1; }).wait();
  for (const bool is_over_early : {false, true}) {
    test::gate gate(first);
    const sycl::event thrower = on_host(first, [] { throw 2; }, gate.event);
    if (is_over_early) {
      gate.open();
      thrower.wait();
    }
    sycl::queue middle(count);
    const sycl::event last =
        on_host(is_over_early ? second : third, [] {}, on_host(middle, [] {}, thrower));
    if (!is_over_early) gate.open();
    last.wait_and_throw();
    CHECK_EQ(std::exchange(delivered, 0), 1);
  }
}

void in_order_queues_give_and_take_events(std::uint64_t *digits) {
  namespace hint = sycl::ext::oneapi::property::queue;
  const sycl::property::queue::in_order in_order;
  sycl::queue other(hint::priority_low{}),
      queue({in_order, hint::priority_high(), hint::discard_events()});
  CHECK(!queue.ext_oneapi_get_last_event());
  *digits = 0;
  test::gate replaced(other), gate(other);
  const sycl::event external = append(other, digits, 1, gate.event);
  queue.ext_oneapi_set_external_event(replaced.event);
  queue.ext_oneapi_set_external_event(external);
  CHECK(queue.ext_oneapi_get_last_event() == external);
  append(queue, digits, 2);
  queue.ext_oneapi_prod();
  const sycl::event last = queue.ext_oneapi_get_last_event().value();
  CHECK(!is_complete(last));
  gate.open();
  last.wait();
  CHECK_EQ(*digits, 12);

  queue.ext_oneapi_set_external_event(on_host(other, [=] { *digits = 3; }, replaced.event));
  replaced.open();
  queue.wait();
  CHECK_EQ(*digits, 3);

  CHECK_THROWS(errc::invalid, "in-order", other.ext_oneapi_get_last_event());
  CHECK_THROWS(errc::invalid, "in-order", other.ext_oneapi_set_external_event(last));
  CHECK_THROWS(errc::invalid, "one priority",
               sycl::queue({hint::priority_low(), hint::priority_normal()}));
  CHECK_THROWS(errc::invalid, "discard_events",
               sycl::queue({hint::discard_events(), sycl::property::queue::enable_profiling()}));
}

void commands_can_be_free_functions() {
  namespace ex = sycl::ext::oneapi::experimental;
  const sycl::queue queue(sycl::property::queue::in_order{});
  int *const data = sycl::malloc_device<int>(9, queue);
  std::array<int, 9> result{};
  ex::memset(queue, data, 0, 9 * sizeof(int));
  ex::fill(queue, data, 5, 4);
  ex::copy(queue, data, data + 4, 2);
  ex::single_task<class seven>(queue, [=] { data[7] = 7; });
  ex::barrier(queue);
  ex::parallel_for(
      queue, 8, [=](sycl::id<1> i, auto &sum) { sum += data[i]; },
      sycl::reduction(data + 8, sycl::plus<>()));
  ex::submit(queue, [&](sycl::handler &group) {
    const ex::launch_config config(sycl::nd_range<1>(2, 2),
                                   ex::properties{ex::work_group_scratch_size(2 * sizeof(int))});
    ex::nd_launch(group, config, [=](sycl::nd_item<1> item) {
      int *const scratch = static_cast<int *>(ex::get_work_group_scratch_memory());
      const int i = item.get_local_id(0);
      scratch[i] = i + 1;
      sycl::group_barrier(item.get_group());
      data[i] = scratch[1 - i];
    });
  });
  ex::submit_with_event(queue, [&](sycl::handler &group) {
    ex::memcpy(group, result.data(), data, sizeof result);
  }).wait();
  CHECK(result == std::array{2, 1, 5, 5, 5, 5, 0, 7, 37});
  sycl::free(data, queue);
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
  CHECK_THROWS(errc::nd_range, "too many work-items",
               launch({std::size_t{1} << 32, std::size_t{1} << 32}, {1, 1}));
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
  many_host_tasks_may_wait_for_tasks_of_their_own();
  a_group_may_have_many_accessors();
  closures_are_gone_when_a_wait_returns();
  a_dying_queue_delivers_its_errors();
  an_event_delivers_the_errors_of_what_it_waited_for();
  in_order_queues_give_and_take_events(digits);
  commands_can_be_free_functions();
  bad_launches_leave_the_queue_usable(digits);
  sycl::free(digits, queue);
}
