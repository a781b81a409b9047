// SHEAF_SCHEDULE. Where the order is checked, the patience is too long for time to play a part.
// RUN: sheaf++ -fsycl -I %S/../e2e/support %s -o %t
// RUN: export ONEAPI_DEVICE_SELECTOR=native_cpu:0 SHEAF_SCHEDULE_PATIENCE=600000
// RUN: env SHEAF_SCHEDULE=lazy %t races | FileCheck %s --check-prefix=LAZY --match-full-lines
// LAZY:      no wait: 0
// LAZY-NEXT: one query: 0
// LAZY-NEXT: no event: 10
// LAZY-NEXT: with the event: 21
// LAZY-NEXT: another queue: 0
// LAZY-NEXT: source changed: 8
// LAZY-NEXT: at exit

// A seed replays, seeds differ, and every order is legal.
// DEFINE: %{orders} = for seed in 1 2 3 4 5 18446744073709551615; do \
// DEFINE:   SHEAF_SCHEDULE=random:$seed %t order; done
// RUN: %{orders} > %t.first
// RUN: %{orders} | cmp - %t.first
// RUN: sort -u %t.first | count 6
// RUN: env SHEAF_SCHEDULE=' Lazy ' %t order | grep -x 'ponmlkjihgfedcba'

// Queries make progress by themselves, and spinning with the help of time.
// RUN: env SHEAF_SCHEDULE=lazy %t polls
// RUN: env SHEAF_SCHEDULE=random:1 %t polls
// RUN: env SHEAF_SCHEDULE=lazy SHEAF_SCHEDULE_PATIENCE=5 %t spins
// RUN: env SHEAF_SCHEDULE=random:2 SHEAF_SCHEDULE_PATIENCE=5 %t spins

// RUN: for value in eager random random: random:-1 random:1x random:18446744073709551616; do \
// RUN:   SHEAF_SCHEDULE=$value not --crash %t order 2>&1 | \
// RUN:   grep "SHEAF_SCHEDULE is '$value', but must be normal, lazy, or random:SEED" || exit; done
// RUN: env SHEAF_SCHEDULE=lazy SHEAF_SCHEDULE_PATIENCE=0 not --crash %t order 2>&1 \
// RUN:   | grep 'PATIENCE is .0.'
#include "check.hpp"

#include <atomic>
#include <thread>

namespace {

using flag_ref = sycl::atomic_ref<int, sycl::memory_order::acq_rel, sycl::memory_scope::system>;

bool is_complete(const sycl::event &subject) {
  return subject.get_info<sycl::info::event::command_execution_status>() ==
         sycl::info::event_command_status::complete;
}

template <class Task> sycl::event on_host(sycl::queue &queue, Task task) {
  return queue.submit([&](sycl::handler &group) { group.host_task(task); });
}

void races(sycl::queue &queue, int *x) {
  const auto show = [&](const char *what) {
    std::cout << what << ": " << *x << '\n';
    queue.wait();
    *x = 0;
  };
  const auto double_after = [&](const sycl::event &earlier) {
    return queue.single_task(earlier, [=] { *x = 2 * *x + 1; });
  };
  queue.fill(x, 1, 1);
  show("no wait");
  CHECK(!is_complete(queue.fill(x, 1, 1)));
  show("one query");

  queue.fill(x, 10, 1);
  double_after({});
  queue.wait();
  show("no event");
  double_after(queue.fill(x, 10, 1)).wait();
  show("with the event");

  sycl::queue other;
  queue.fill(x, 1, 1);
  other.fill(x + 1, 1, 1).wait();
  show("another queue");

  int source = 7;
  queue.copy(&source, x, 1);
  source = 8;
  queue.wait();
  show("source changed");
  on_host(queue, [] { std::cout << "at exit\n"; });
}

/// Sixteen commands that are free to run in any order, and beside them a chain that is not.
void order(sycl::queue &queue, int *x) {
  char *const letters = sycl::malloc_shared<char>(16, queue);
  sycl::event link;
  for (int i = 0; i < 16; ++i) {
    const auto append = [=] { letters[x[0]++] = char('a' + i); };
    i % 3 == 0 ? on_host(queue, append) : queue.single_task(append);
    link = queue.single_task(link, [=] { x[1] += x[1] == i; });
  }
  queue.wait();
  CHECK_EQ(x[1], 16);
  std::cout << std::string_view(letters, x[0]) << '\n';
  sycl::free(letters, queue);
}

void polls(sycl::queue &queue, int *x) {
  const sycl::event last = queue.single_task(queue.fill(x, 1, 1), [=] { ++*x; });
  while (!is_complete(last)) std::this_thread::yield();
  CHECK_EQ(*x, 2);

  // More than are ever held back.
  sycl::queue in_order(sycl::property::queue::in_order{});
  for (int i = 0; i < 1500; ++i) in_order.single_task([=] { ++*x; });
  CHECK(flag_ref(*x).load() > 2);
  while (!in_order.ext_oneapi_empty()) std::this_thread::yield();
  CHECK_EQ(*x, 1502);

  sycl::buffer<int> buffer(1);
  const sycl::host_accessor in_the_way(buffer);
  const sycl::event behind = queue.submit([&](sycl::handler &group) {
    group.fill(sycl::accessor(buffer, group, sycl::write_only), 1);
  });
  for (int i = 0; i < 3; ++i) CHECK(!is_complete(behind));
}

void spins(sycl::queue &queue, int *x) {
  queue.single_task([=] { flag_ref(*x).store(1); });
  while (flag_ref(*x).load() == 0) std::this_thread::yield();

  std::atomic<int> arrived = 0;
  const auto meet = [&] {
    for (++arrived; arrived < 4;) std::this_thread::yield();
  };
  for (int i = 0; i < 3; ++i) on_host(queue, meet);
  meet();
  queue.wait();
}

} // namespace

int main(int, char **argv) {
  const std::string chosen = argv[1];
  sycl::queue queue;
  int *const x = sycl::malloc_shared<int>(2, queue);
  x[0] = x[1] = 0;
  if (chosen == "races") races(queue, x);
  if (chosen == "order") order(queue, x);
  if (chosen == "polls") polls(queue, x);
  if (chosen == "spins") spins(queue, x);
  sycl::free(x, queue);
}
