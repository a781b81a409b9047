// Commands that nothing orders.
// RUN: %checked %s -o %t && %judge %s %t
#include "cases.hpp"

#include <thread>
#include <vector>

namespace bindless = sycl::ext::oneapi::experimental;

CASE(kernel_after_fill) {
  sycl::queue queue;
  int *data = sycl::malloc_device<int>(count, queue);             // note
  const auto filled = only_if(fixed, queue.fill(data, 1, count)); // note
  queue.parallel_for(count, filled, [=](auto i) {                 // note
    data[i] += 1;                                                 // fault: command-race
  });
  queue.wait();
}

CASE(copy_after_kernel) {
  sycl::queue queue;
  int *data = sycl::malloc_device<int>(count, queue);
  std::vector<int> result(count);
  const auto computed = queue.parallel_for(count, [=](auto i) {
    data[i] = i; // note
  });
  queue.copy(data, result.data(), count, only_if(fixed, computed)); // fault: command-race
  queue.wait();
}

CASE(overwriting_what_is_being_read) {
  sycl::queue queue;
  int *from = sycl::malloc_shared<int>(count, queue), *to = sycl::malloc_shared<int>(count, queue);
  const auto read = queue.memcpy(to, from, count * sizeof(int)); // note
  queue.memset(from + count - 1, 0, 1, only_if(fixed, read));    // fault: command-race
  queue.wait();
}

CASE(two_in_order_queues) {
  sycl::queue one(sycl::property::queue::in_order{}), other(sycl::property::queue::in_order{});
  int *data = sycl::malloc_shared<int>(1, one);
  one.single_task([=] { *data = 1; });                    // note
  (fixed ? one : other).single_task([=] { *data *= 2; }); // fault: command-race
  one.wait();
  other.wait();
}

CASE(nodes_without_an_edge) {
  sycl::queue queue(sycl::property::queue::in_order{});
  int *data = sycl::malloc_shared<int>(1, queue);
  sycl::ext::oneapi::experimental::command_graph graph(queue);
  const auto first = graph.add([&](sycl::handler &group) {
    group.single_task([=] { *data = 1; }); // note
  });
  const auto second = graph.add([&](sycl::handler &group) {
    group.single_task([=] { *data = 2; }); // fault: command-race
  });
  if (fixed) graph.make_edge(first, second);
  queue.ext_oneapi_graph(graph.finalize()).wait();
}

CASE(sleeping_orders_nothing) {
  sycl::queue queue;
  int *data = sycl::malloc_shared<int>(1, queue);
  const auto first = queue.single_task([=] { *data = 1; }); // note
  std::this_thread::sleep_for(std::chrono::milliseconds(5));
  using sycl::info::event_command_status;
  while (fixed && first.get_info<sycl::info::event::command_execution_status>() !=
                      event_command_status::complete)
    std::this_thread::yield();
  queue.single_task([=] { *data = 2; }).wait(); // fault: command-race
}

CASE(wait_for_the_wrong_event) {
  sycl::queue queue;
  int *data = sycl::malloc_shared<int>(2, queue);
  auto first = queue.fill(data, 1, 1); // note
  auto second = queue.fill(data + 1, 2, 1);
  (fixed ? first : second).wait();
  queue.single_task([=] { ++data[0]; }); // fault: command-race
  queue.wait();
}

CASE(barrier_on_another_queue) {
  sycl::queue queue, other;
  int *data = sycl::malloc_shared<int>(count, queue);
  queue.fill(data, 1, count); // note
  (fixed ? queue : other).ext_oneapi_submit_barrier();
  queue.fill(data, 2, count); // fault: command-race
  queue.wait();
}

CASE(interleaved_rows_that_meet_in_one_byte) {
  sycl::queue queue;
  constexpr std::size_t pitch = 96, half = pitch / 2, rows = 200;
  char *to = sycl::malloc_device<char>(pitch * rows, queue);
  const std::vector<char> from(pitch * rows);
  queue.ext_oneapi_memcpy2d(to, pitch, from.data(), pitch, fixed ? half : half + 1, rows); // note
  queue.ext_oneapi_memset2d(to + half, pitch, 0, half, rows); // fault: command-race
  queue.wait();
}

CASE(image_copies) {
  sycl::queue queue;
  const bindless::image_descriptor shape({16, 16}, 1, sycl::image_channel_type::fp32);
  const bindless::image_mem image(shape, queue);
  const std::vector<float> from(256);
  std::vector<float> to(256);
  const auto up = queue.ext_oneapi_copy(from.data(), image.get_handle(), shape); // note
  const auto ready = only_if(fixed, up);
  queue.ext_oneapi_copy(image.get_handle(), to.data(), shape, ready); // fault: command-race
  queue.wait();
}

CASE(kernel_reads_an_image_during_its_upload) {
  sycl::queue queue;
  const bindless::image_descriptor shape({16, 16}, 1, sycl::image_channel_type::fp32);
  const bindless::image_mem image(shape, queue);
  const auto handle = bindless::create_image(image, shape, queue);
  const std::vector<float> from(256);
  float *to = sycl::malloc_shared<float>(1, queue);
  const auto up = queue.ext_oneapi_copy(from.data(), image.get_handle(), shape); // note
  queue.single_task(only_if(fixed, up), [=] {
    *to = bindless::fetch_image<float>(handle, sycl::int2(3, 4)); // fault: command-race
  });
  queue.wait();
}

CASE(host_task_after_kernel) {
  sycl::queue queue;
  int *data = sycl::malloc_shared<int>(1, queue);
  const auto written = queue.single_task([=] { *data = 1; }); // note
  queue.submit([&](sycl::handler &group) {
    group.depends_on(only_if(fixed, written));
    group.host_task([=] { use(*data); }); // fault: command-race
  });
  queue.wait();
}

CASE(two_host_tasks) {
  sycl::queue queue;
  int total = 0;
  const auto first = queue.submit([&](sycl::handler &group) {
    group.host_task([&] { total = 1; }); // note
  });
  queue.submit([&](sycl::handler &group) {
    group.depends_on(only_if(fixed, first));
    group.host_task([&] { total = 2; }); // fault: command-race
  });
  queue.wait();
}

CASE(accessors_order_only_their_own_buffer) {
  sycl::queue queue;
  sycl::buffer<int> one(1), other(1);
  int *data = sycl::malloc_shared<int>(1, queue);
  queue.submit([&](sycl::handler &group) {
    const sycl::accessor token(one, group);
    group.single_task([=] { token[0] = *data = 1; }); // note
  });
  queue.submit([&](sycl::handler &group) {
    const sycl::accessor token(fixed ? one : other, group);
    group.single_task([=] { token[0] = *data; }); // fault: command-race
  });
  queue.wait();
}

CASE(two_buffers_on_the_same_memory) {
  sycl::queue queue;
  int *data = sycl::malloc_host<int>(count, queue);
  const sycl::property_list in_place{sycl::property::buffer::use_host_ptr()};
  sycl::buffer<int> one(data, count, in_place), other(data, count, in_place);
  for (sycl::buffer<int> *each : {&one, fixed ? &one : &other})
    queue.submit([&](sycl::handler &group) {
      const sycl::accessor all(*each, group);
      group.parallel_for(count, [=](auto i) { all[i] = 1; }); // fault: command-race, note
    });
}

CASE(threads_that_submit_without_order) {
  sycl::queue queue;
  int *data = sycl::malloc_shared<int>(1, queue);
  const auto work = [&] { queue.fill(data, 1, 1).wait(); }; // fault: command-race, note
  std::thread first(work);
  if (fixed) first.join();
  std::thread(work).join();
  if (!fixed) first.join();
}
