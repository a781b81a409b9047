// Uses of the runtime whose time must grow no faster than their count. Without arguments, this
// lists each with a count to start from. With a name and a count, it prints the seconds that the
// use takes.
#include <sycl/sycl.hpp>

#include <chrono>
#include <cstdio>
#include <deque>
#include <future>
#include <string_view>

namespace {

template <class Task> sycl::event on_host(sycl::queue &queue, Task task) {
  return queue.submit([&](sycl::handler &handler) { handler.host_task(task); });
}

sycl::event nothing(sycl::queue &queue, const sycl::event &after = {}) {
  return queue.single_task(after, [] {});
}

std::vector<sycl::queue> siblings(const sycl::queue &queue, int count) {
  std::vector<sycl::queue> made;
  while (int(made.size()) < count) made.emplace_back(queue.get_context(), queue.get_device());
  return made;
}

void frees_beside_queues(sycl::queue &queue, int count) {
  std::vector<sycl::queue> idle = siblings(queue, count);
  for (sycl::queue &each : idle) nothing(each).wait();
  for (int i = 0; i < count; ++i) sycl::free(sycl::malloc_device<int>(16, queue), queue);
}

void errors_along_queues(sycl::queue &queue, int count) {
  sycl::event last;
  std::vector<sycl::queue> chain = siblings(queue, count);
  for (sycl::queue &each : chain) (last = nothing(each, last)).wait_and_throw();
}

void nested_host_tasks(sycl::queue &queue, int count) {
  for (int i = 0; i < count; ++i) on_host(queue, [&] { on_host(queue, [] {}).wait(); });
  queue.wait();
}

void sleeping_host_tasks(sycl::queue &queue, int count) {
  std::promise<void> last_has_run;
  const std::shared_future<void> news = last_has_run.get_future();
  for (int i = 0; i < count; ++i) on_host(queue, [news] { news.wait(); });
  on_host(queue, [&] { last_has_run.set_value(); });
  queue.wait();
}

void accessors_in_a_group(sycl::queue &queue, int count) {
  std::vector<sycl::buffer<int>> buffers;
  while (int(buffers.size()) < count) buffers.emplace_back(1);
  queue.submit([&](sycl::handler &handler) {
    for (sycl::buffer<int> &each : buffers) sycl::accessor(each, handler, sycl::write_only);
    handler.single_task([] {});
  });
}

void parts_of_a_buffer(sycl::queue &queue, int count) {
  constexpr int part = 256;
  sycl::buffer<int> whole(std::size_t(count) * part);
  for (int i = count; i-- != 0;) {
    sycl::buffer<int> piece(whole, std::size_t(i) * part, part);
    queue.submit([&](sycl::handler &handler) {
      handler.fill(sycl::accessor(piece, handler, sycl::write_only, sycl::no_init), i);
    });
  }
}

void host_accessors(sycl::queue &, int count) {
  sycl::buffer<int> whole(count);
  std::deque<sycl::host_accessor<int, 1, sycl::access_mode::read>> alive;
  while (int(alive.size()) < count) alive.emplace_back(whole);
}

void frees_behind_a_task(sycl::queue &queue, int count) {
  std::promise<void> all_freed;
  const sycl::event gate = on_host(queue, [&] { all_freed.get_future().wait(); });
  for (int i = 0; i < count; ++i) {
    int *memory = sycl::malloc_device<int>(16, queue);
    queue.memset(memory, 0, 16, gate);
    sycl::free(memory, queue);
  }
  all_freed.set_value();
  queue.wait();
}

struct use {
  const char *name;
  void (*run)(sycl::queue &, int);
  int count;
};

constexpr use uses[] = {{"frees_beside_queues", frees_beside_queues, 1000},
                        {"errors_along_queues", errors_along_queues, 1000},
                        {"nested_host_tasks", nested_host_tasks, 1000},
                        {"sleeping_host_tasks", sleeping_host_tasks, 50},
                        {"accessors_in_a_group", accessors_in_a_group, 10'000},
                        {"parts_of_a_buffer", parts_of_a_buffer, 2000},
                        {"host_accessors", host_accessors, 2000},
                        {"frees_behind_a_task", frees_behind_a_task, 10'000}};

} // namespace

int main(int argc, char **argv) {
  for (const auto &[name, run, count] : uses) {
    if (argc == 1) std::printf("%s %d\n", name, count);
    if (argc != 3 || std::string_view(name) != argv[1]) continue;
    sycl::queue queue;
    const auto start = std::chrono::steady_clock::now();
    run(queue, std::stoi(argv[2]));
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    std::printf("%g\n", taken.count());
    return 0;
  }
  if (argc != 1) std::fputs("give no argument, or the name of a use and a count\n", stderr);
  return argc == 1 ? 0 : 2;
}
