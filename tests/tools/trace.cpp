// The trace holds what happened, however the program ends. So does the work at exit.
// RUN: rm -rf %t.dir && mkdir %t.dir && sheaf++ -fsycl %s -o '%t.dir/odd "name"\.'
// RUN: export ONEAPI_DEVICE_SELECTOR=native_cpu:0 SHEAF_TRACE=%t.dir/trace.json
// RUN: %t.dir/odd* | FileCheck %s --check-prefix=EXIT
// RUN: %python %S/Inputs/read_trace.py %t.dir/trace.json | FileCheck %s
// RUN: not --crash %t.dir/odd* throw 2>&1 | FileCheck %s --check-prefix=UNHANDLED
// RUN: %python %S/Inputs/read_trace.py %t.dir/trace.json | FileCheck %s
// RUN: env SHEAF_VERIFY=1 %t.dir/odd* | FileCheck %s --check-prefix=EXIT

// CHECK: version 1 of odd "name"\.
// CHECK-DAG: 1 submit fill bytes=8
// CHECK-DAG: 1 run fill
// CHECK-DAG: 2 submit host task held
// CHECK-DAG: 2 run host task
// CHECK-DAG: 3 submit kernel 'größe' held
// CHECK-DAG: 3 after 2
// CHECK-DAG: 3 issue kernel 'größe'
// CHECK-DAG: 3 run kernel 'größe'
// CHECK-DAG: 3 wait event::wait
// CHECK-DAG: 4 submit graph
// CHECK-DAG: 4 run kernel 'in_graph'
// CHECK-DAG: 4 run host task
// EXIT: the last kernel ran before its memory went: 6
// UNHANDLED: asynchronous error, and no async_handler: from a host task
#include <sycl/sycl.hpp>

#include <future>
#include <thread>

class größe;
class in_graph;

int main(int count, char **) {
  sycl::queue queue;
  // Newer than the queue, so an ordinary exit handler would come too late for it.
  static struct result {
    long value = 0;
    ~result() { std::printf("the last kernel ran before its memory went: %ld\n", value); }
  } kept;
  long *cell = &kept.value;

  std::promise<void> submitted;
  const sycl::event filled = queue.fill(cell, 1L, 1);
  const sycl::event task = queue.submit([&](sycl::handler &group) {
    group.depends_on(filled);
    group.host_task([&] {
      submitted.get_future().wait();
      if (count > 1) throw std::runtime_error("from a host task");
    });
  });
  const sycl::event doubled = queue.single_task<größe>(task, [=] { *cell *= 2; });
  submitted.set_value();
  sycl::ext::oneapi::experimental::command_graph graph(queue);
  graph.add([](sycl::handler &group) { group.single_task<in_graph>([] {}); });
  graph.add([](sycl::handler &group) { group.host_task([] {}); });
  queue.ext_oneapi_graph(graph.finalize()).wait();
  doubled.wait_and_throw();

  const sycl::event slow = queue.submit([](sycl::handler &group) {
    group.host_task([] { std::this_thread::sleep_for(std::chrono::milliseconds(20)); });
  });
  queue.single_task(slow, [=] { *cell *= 3; });
  std::exit(0);
}
