// The host and memory that commands use.
// RUN: %checked %s -o %t && %judge %s %t
// RUN: %checked -O0 -g %s -o %t && %judge %s %t
#include "cases.hpp"

#include <condition_variable>
#include <cstring>
#include <future>
#include <numeric>
#include <thread>
#include <vector>

CASE(result_read_before_the_wait) {
  sycl::queue queue;
  int *data = sycl::malloc_shared<int>(count, queue);
  queue.parallel_for(count, [=](auto i) { data[i] = i; }); // note
  if (fixed) queue.wait();
  use(data[17]); // fault: host-race
}

CASE(pageable_destination_read_early) {
  sycl::queue queue(sycl::property::queue::in_order{});
  int *data = sycl::malloc_device<int>(count, queue);
  std::vector<int> result(count);
  queue.fill(data, 1, count);
  queue.copy(data, result.data(), count); // note
  while (fixed && !queue.ext_oneapi_empty()) std::this_thread::yield();
  use(std::accumulate(result.begin(), result.end(), 0)); // fault: host-race
  queue.wait();
}

CASE(pageable_source_used_again) {
  sycl::queue queue;
  int *data = sycl::malloc_device<int>(1, queue);
  int value = 1;
  auto sent = queue.memcpy(data, &value, sizeof value); // note
  if (fixed) sent.wait();
  value = 2; // fault: host-race
  queue.wait();
}

CASE(memcpy_from_a_result) {
  sycl::queue queue;
  int *data = sycl::malloc_host<int>(4 * count, queue);
  std::vector<int> kept(4 * count);
  auto filled = queue.fill(data + 3 * count, 1, 1); // note
  if (fixed) filled.wait();
  std::memcpy(kept.data(), data, kept.size() * sizeof(int)); // fault: host-race
  use(kept[count]);
  queue.wait();
}

CASE(fwrite_of_a_result) {
  sycl::queue queue;
  char *text = sycl::malloc_shared<char>(8, queue);
  queue.memset(text, 'a', 8); // note
  if (fixed) queue.wait();
  std::fwrite(text, 1, 8, stdout); // fault: host-race
}

CASE(buffer_data_read_while_the_buffer_lives) {
  sycl::queue queue;
  std::vector<int> data(count);
  std::optional<sycl::buffer<int>> buffer(std::in_place, data.data(), count);
  queue.submit([&](sycl::handler &group) {
    const sycl::accessor all(*buffer, group);
    group.parallel_for(count, [=](auto i) { all[i] = 1; }); // note
  });
  if (fixed) buffer.reset();
  use(data[5]); // fault: host-race
}

CASE(pointer_outlives_its_host_accessor) {
  sycl::queue queue;
  sycl::buffer<int> buffer(count);
  const int *stale = &sycl::host_accessor(buffer)[0];
  queue.submit([&](sycl::handler &group) {
    group.fill(sycl::accessor(buffer, group), 1); // note
  });
  use(fixed ? sycl::host_accessor(buffer)[0] : *stale); // fault: host-race
}

CASE(host_task_result_read_early) {
  sycl::queue queue;
  int result = 0;
  queue.submit([&](sycl::handler &group) {
    group.host_task([&] { result = 1; }); // note
  });
  if (fixed) queue.wait();
  use(result); // fault: host-race
  queue.wait();
}

CASE(relaxed_flag_passes_on_no_wait) {
  sycl::queue queue;
  int *data = sycl::malloc_shared<int>(1, queue);
  std::atomic<bool> is_ready = false;
  std::thread producer([&] {
    queue.fill(data, 1, 1).wait(); // note
    is_ready.store(true, fixed ? std::memory_order_release : std::memory_order_relaxed);
  });
  while (!is_ready.load(std::memory_order_acquire)) std::this_thread::yield();
  use(*data); // fault: host-race
  producer.join();
}

CASE(condition_signalled_before_the_wait) {
  sycl::queue queue;
  int *data = sycl::malloc_shared<int>(1, queue);
  std::mutex mutex;
  std::condition_variable changed;
  bool is_ready = false;
  std::thread producer([&] {
    auto filled = queue.fill(data, 1, 1); // note
    if (fixed) filled.wait();
    const std::lock_guard lock(mutex);
    is_ready = true;
    changed.notify_one();
  });
  std::unique_lock lock(mutex);
  changed.wait(lock, [&] { return is_ready; });
  use(*data); // fault: host-race
  lock.unlock();
  producer.join();
}

CASE(future_that_does_not_wait) {
  sycl::queue queue;
  int *data = sycl::malloc_shared<int>(1, queue);
  std::async(std::launch::async, [&] {
    queue.fill(data, 1, 1); // note
    if (fixed) queue.wait();
  }).get();
  use(*data); // fault: host-race
}

CASE(usm_freed_under_a_kernel) {
  sycl::queue queue;
  int *data = sycl::malloc_device<int>(count, queue);
  queue.parallel_for(count, [=](auto i) { data[i] = 1; }); // note
  if (fixed) queue.wait();
  sycl::free(data, queue); // fault: free-in-use
}

CASE(vector_destroyed_under_a_copy) {
  sycl::queue queue;
  int *data = sycl::malloc_device<int>(count, queue);
  {
    const std::vector<int> source(count);
    auto sent = queue.copy(source.data(), data, count); // note
    if (fixed) sent.wait();
  } // fault: free-in-use
  queue.wait();
}

CASE(kernel_uses_freed_memory) {
  sycl::queue queue;
  int *data = sycl::malloc_shared<int>(count, queue);
  if (!fixed) sycl::free(data, queue);                            // note
  queue.parallel_for(count, [=](auto i) { data[i] = 1; }).wait(); // fault: use-after-free
}

CASE(host_uses_freed_memory) {
  const sycl::queue queue;
  int *data = sycl::malloc_host<int>(count, queue); // note
  data[3] = 1;
  if (!fixed) sycl::free(data, queue); // note
  use(data[3]);                        // fault: use-after-free
}

CASE(copy_from_freed_memory) {
  sycl::queue queue;
  int *data = sycl::malloc_shared<int>(1, queue);
  int value = 0;
  if (!fixed) sycl::free(data, queue); // note
  queue.copy(data, &value, 1).wait();  // fault: use-after-free
}

CASE(double_free) {
  const sycl::queue queue;
  int *data = sycl::malloc_device<int>(1, queue);
  if (!fixed) sycl::free(data, queue); // note
  sycl::free(data, queue);             // fault: bad-free
}

CASE(free_in_another_context) {
  const sycl::queue queue;
  int *data = sycl::malloc_device<int>(1, queue); // note
  const sycl::context other(queue.get_device());
  sycl::free(data, fixed ? queue.get_context() : other); // fault: bad-free
}

CASE(free_from_the_middle) {
  const sycl::queue queue;
  int *data = sycl::malloc_device<int>(2, queue); // note
  sycl::free(fixed ? data : data + 1, queue);     // fault: bad-free
}

CASE(host_writes_past_usm) {
  const sycl::queue queue;
  int *data = sycl::malloc_shared<int>(count, queue); // note
  data[fixed ? count - 1 : count] = 1;                // fault: out-of-bounds
}

CASE(copy_runs_past_usm) {
  sycl::queue queue;
  int *data = sycl::malloc_device<int>(count, queue); // note
  const std::vector<int> source(2 * count);
  queue.copy(source.data(), data, fixed ? count : count + 1).wait(); // fault: out-of-bounds
}

CASE(host_accessor_past_its_range) {
  sycl::buffer<int> buffer(count);
  const sycl::host_accessor part(buffer, sycl::range(10), sycl::id(5));
  part[fixed ? 9 : 12] = 1; // fault: out-of-bounds
}

CASE(host_reads_device_memory) {
  sycl::queue queue;
  int *data = fixed ? sycl::malloc_shared<int>(1, queue) : sycl::malloc_device<int>(1, queue);
  queue.fill(data, 1, 1).wait();
  use(*data); // fault: host-touches-device
}

CASE(copy_of_what_nothing_wrote) {
  sycl::queue queue;
  int *data = sycl::malloc_device<int>(count, queue); // note
  std::vector<int> result(count);
  if (fixed) queue.fill(data, 0, count).wait();
  queue.copy(data, result.data(), count).wait(); // fault: unwritten-read
}
