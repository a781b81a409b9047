// What the program does to its own threads does not reach the CPU device's.
// BUILD: -O1
// BACKENDS: native_cpu
// NOT ON x86_64-w64-mingw32: it uses the affinity masks and the limits of Linux
#include "check.hpp"
#include "child.hpp"
#include "gate.hpp"

#include <fstream>

#include <sched.h>
#include <sys/resource.h>

namespace {

int count_own_cores() {
  cpu_set_t cores;
  CHECK(sched_getaffinity(0, sizeof cores, &cores) == 0);
  return CPU_COUNT(&cores);
}

unsigned count_units() { return sycl::device().get_info<sycl::info::device::max_compute_units>(); }

int pin_first_thread() {
  const int cores = count_own_cores();
  cpu_set_t one;
  CPU_ZERO(&one);
  CPU_SET(sched_getcpu(), &one);
  CHECK(sched_setaffinity(0, sizeof one, &one) == 0);
  sycl::queue()
      .submit([=](sycl::handler &group) {
        group.host_task([=] { CHECK_EQ(count_own_cores(), cores); });
      })
      .wait();
  std::printf("%u units\n", count_units());
  return 0;
}

/// No thread's stack then fits in the address space.
void refuse_threads() {
  std::size_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages;
  const rlimit limit{pages * sysconf(_SC_PAGESIZE) + (4 << 20), RLIM_INFINITY};
  CHECK(setrlimit(RLIMIT_AS, &limit) == 0);
}

int poll_without_threads() {
  sycl::queue queue(sycl::property::queue::in_order{});
  int *const value = sycl::malloc_shared<int>(1, queue);
  if (!test::is_checked) refuse_threads(); // The checker itself needs the address space.
  for (const sycl::event set = queue.fill(value, 1, 1); !test::is_complete(set);) {
  }
  for (queue.single_task([=] { *value += 2; }); !queue.ext_oneapi_empty();) {
  }
  queue.single_task([=] { *value += 4; });
  const sycl::event last =
      queue.submit([=](sycl::handler &group) { group.host_task([=] { *value += 8; }); });
  while (!test::is_complete(last)) {
  }
  CHECK_EQ(*value, 15);
  queue.single_task([] { sycl::ext::oneapi::experimental::printf("ran at exit\n"); });
  return 0;
}

} // namespace

int main() {
  const test::child pinned(pin_first_thread), alone(poll_without_threads);
  if (sycl::device().get_backend() != sycl::backend::ext_oneapi_native_cpu) return 77;
  pinned.expect(0, (std::to_string(count_units()) + " units").c_str());
  alone.expect(0, "ran at exit");
}
