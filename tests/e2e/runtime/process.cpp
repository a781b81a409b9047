// What launches cost the process, and what a forked child is told.
// BUILD: -O1
// NOT ON x86_64-w64-mingw32: Windows cannot fork, and a program's operator new does not replace a
// DLL's
#include "check.hpp"

#include <atomic>
#include <thread>

#include <sys/wait.h>
#include <unistd.h>

namespace {

thread_local long t_allocations = 0;

void launches_allocate_nothing() {
#ifdef __SHEAF_CHECK__
  return; // The checker keeps a record of each command.
#endif
  sycl::queue queue(sycl::property::queue::in_order{});
  // Other back ends' drivers may be written in C++ too.
  if (queue.get_backend() != sycl::backend::ext_oneapi_native_cpu) return;
  int *const total = sycl::malloc_device<int>(1, queue);
  const auto batch = [&] {
    queue.single_task([=] { *total = 0; }).wait();
    queue.parallel_for(1, [=](std::size_t) { ++*total; });
    queue.submit([&](sycl::handler &group) {
      const sycl::local_accessor<int> shared(1, group);
      group.parallel_for(sycl::nd_range<1>(1, 1),
                         [=](sycl::nd_item<1>) { *total += shared[0] = 1; });
    });
    queue.wait();
  };
  // The first ones load the kernels and fill the pools. A worker thread may start at any time.
  long fewest = 1;
  for (int round = 0; round < 10; ++round) {
    t_allocations = 0;
    for (int i = 0; i < 1000; ++i) batch();
    fewest = std::min(fewest, t_allocations);
  }
  CHECK_EQ(fewest, 0);
  sycl::free(total, queue);
}

void child_is_refused() {
  sycl::queue queue;
  std::atomic<bool> may_end = false;
  int value = 0;
  std::optional<sycl::buffer<int>> buffer(std::in_place, &value, 1);
  sycl::event blocked = queue.submit([&](sycl::handler &group) {
    const sycl::accessor out(*buffer, group, sycl::write_only_host_task);
    group.host_task([out, &may_end] {
      while (!may_end) std::this_thread::yield();
      out[0] = 1;
    });
  });

  const pid_t child = fork();
  if (child == 0) {
    constexpr sycl::errc code = sycl::errc::runtime;
    CHECK_THROWS(code, "forked", queue.single_task([] {}));
    CHECK_THROWS(code, "forked", queue.wait());
    CHECK_THROWS(code, "forked", queue.ext_oneapi_empty());
    CHECK_THROWS(code, "forked", blocked.wait());
    CHECK_THROWS(code, "forked", blocked.get_info<sycl::info::event::command_execution_status>());
    CHECK_THROWS(code, "forked", buffer->get_host_access());
    CHECK_THROWS(code, "forked", sycl::queue());
    buffer.reset();
    _exit(0);
  }
  int status = -1;
  CHECK(waitpid(child, &status, 0) == child && status == 0);
  may_end = true;
  buffer.reset();
  CHECK_EQ(value, 1);
}

} // namespace

void *operator new(std::size_t bytes) {
  ++t_allocations;
  if (void *const block = std::malloc(bytes)) return block;
  throw std::bad_alloc();
}
void operator delete(void *block) noexcept { std::free(block); }
void operator delete(void *block, std::size_t) noexcept { std::free(block); }

int main() {
  launches_allocate_nothing();
  child_is_refused();
}
