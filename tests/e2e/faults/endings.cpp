// No work and no error is dropped when a queue, a context or the process ends.
// BUILD: -O1
// FAULTY: host-race:*last_user*
// FAULTY: host-race:*~result*
#include "check.hpp"
#include "child.hpp"
#include "gate.hpp"

#include <optional>
#include <thread>

namespace {

using namespace std::chrono_literals;

template <class Task> sycl::event run(sycl::queue queue, Task task, const sycl::event &after = {}) {
  return queue.submit([&](sycl::handler &group) {
    group.depends_on(after);
    group.host_task(task);
  });
}

void fail_to_save() { throw std::runtime_error("the results were not saved"); }

/// Its first task outlasts the 5 seconds that a failing program waits. Only `exit` orders the last
/// read, which SYCL does not promise, so the checker objects.
int leave_long_work() {
  sycl::queue queue(sycl::property::queue::in_order{});
  int *const value = sycl::malloc_host<int>(1, queue);
  queue.single_task([=] { *value = 20; }).wait();
  static struct last_user {
    int *value;
    ~last_user() { std::printf("static objects saw %d\n", *value); }
  } user{value};
  run(queue, [=] {
    std::this_thread::sleep_for(6s);
    ++*value;
  });
  queue.fill(value, 42, 1);
  return 0;
}

int fail_with_endless_work() {
  run(sycl::queue(), [] {
    for (;;) std::this_thread::sleep_for(1s);
  });
  return 3;
}

int leave_a_task_that_nothing_wakes() {
  static auto *const never = new std::promise<void>;
  run(sycl::queue(), [] { never->get_future().wait(); });
  return 0;
}

int leave_a_task_that_a_static_object_wakes() {
  sycl::queue queue;
  static struct owner {
    std::promise<void> *const stop = new std::promise<void>;
    ~owner() { stop->set_value(); }
  } server;
  run(queue, [stop = server.stop] {
    stop->get_future().wait();
    std::puts("stopped");
  });
  return 0;
}

int leave_a_task_that_a_static_object_stops() {
  static struct server {
    sycl::queue queue;
    std::atomic<bool> must_stop = false;
    ~server() {
      must_stop = true;
      queue.wait();
    }
  } owner;
  run(owner.queue, [] {
    while (!owner.must_stop) std::this_thread::sleep_for(10ms);
    std::puts("stopped");
  });
  return 0;
}

int exit_from_another_thread() {
  sycl::queue queue;
  static struct result {
    int value = 0;
    ~result() { std::printf("static objects saw %d\n", value); }
  } kept;
  run(queue, [] {
    std::this_thread::sleep_for(200ms);
    kept.value = 42;
  });
  std::thread([] { std::exit(0); }).join();
  return 4;
}

int leave_work_behind_a_host_accessor() {
  sycl::buffer<int> value(1);
  const sycl::host_accessor held(value);
  sycl::queue().submit([&](sycl::handler &group) { group.fill(sycl::accessor(value, group), 1); });
  std::exit(0);
}

int exit_from_a_host_task() {
  sycl::queue queue(sycl::property::queue::in_order{});
  test::gate start(queue);
  run(queue, [] { std::exit(0); });
  run(queue, [] {});
  start.open();
  queue.wait();
  return 4;
}

int lose_an_error_with_its_queue() {
  sycl::queue other;
  test::gate start(other);
  run(sycl::queue(), fail_to_save, start.event);
  start.open();
  return 0;
}

int never_ask_for_an_error() {
  const sycl::queue queue([](const sycl::exception_list &) {});
  run(queue, fail_to_save).wait();
  std::exit(0);
}

void the_context_hears_what_its_queues_cannot() {
  const sycl::device device;
  sycl::queue other;
  for (const bool keeps_event : {false, true}) {
    int heard = 0;
    std::optional<sycl::event> failed;
    {
      const sycl::context context(device, [&](const sycl::exception_list &errors) {
        heard += static_cast<int>(errors.size());
      });
      test::gate start(other);
      failed = run(sycl::queue(context, device), fail_to_save, start.event);
      start.open();
      failed->wait();
      if (!keeps_event) failed.reset();
      CHECK_EQ(heard, 0);
    }
    CHECK_EQ(heard, 1);
  }

  // The error comes after the context has gone too.
  const auto heard = std::make_shared<std::promise<void>>();
  test::gate start(other);
  run(sycl::queue(
          sycl::context(device, [heard](const sycl::exception_list &) { heard->set_value(); }),
          device),
      fail_to_save, start.event);
  start.open();
  heard->get_future().wait();
}

} // namespace

int main() {
  const test::child long_work(leave_long_work), endless(fail_with_endless_work),
      woken(leave_a_task_that_a_static_object_wakes), held_back(leave_work_behind_a_host_accessor),
      from_task(exit_from_a_host_task), late_error(lose_an_error_with_its_queue),
      unasked_error(never_ask_for_an_error), stopped(leave_a_task_that_a_static_object_stops),
      from_thread(exit_from_another_thread);
  std::optional<test::child> stuck;
  if (!test::is_emulated()) stuck.emplace(leave_a_task_that_nothing_wakes);
  the_context_hears_what_its_queues_cannot();
  long_work.expect(0, "static objects saw 42");
  endless.expect(3, "ended before its commands could finish");
  if (stuck) stuck->expect(1, "ended before its commands could finish");
  woken.expect(0, "stopped");
  held_back.expect(1, "ended before its commands could finish");
  stopped.expect(0, "stopped");
  from_thread.expect(0, "static objects saw 42");
  from_task.expect(0);
  late_error.expect(1, "the results were not saved");
  unasked_error.expect(1, "the results were not saved");
}
