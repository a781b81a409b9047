// A kernel that the CPU has no memory for is refused at its submission, or else runs in full.
// BUILD: -O1
// BACKENDS: native_cpu
// NOT ON x86_64-w64-mingw32: Windows cannot limit an address space
// NOT ON aarch64-linux-gnu: QEMU ignores a limit on the address space
#include "check.hpp"
#include "shared_array.hpp"

#include <fstream>

#include <sys/resource.h>
#include <unistd.h>

namespace {

constexpr std::size_t groups = 4, group_size = 1024, words = 8192;
/// What a group keeps across its barrier.
constexpr std::size_t group_bytes = group_size * words * sizeof(int);

void limit_growth_to(std::size_t bytes) {
  std::size_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages;
  const rlimit limit{pages * sysconf(_SC_PAGESIZE) + bytes, RLIM_INFINITY};
  CHECK(setrlimit(RLIMIT_AS, &limit) == 0);
}

void launch(sycl::queue &queue, int *out, std::size_t size) {
  queue.parallel_for(sycl::nd_range<1>(groups * size, size), [=](sycl::nd_item<1> item) {
    int &own = out[item.get_global_id(0)];
    int kept[words];
    for (std::size_t i = 0; i < words; ++i) kept[i] = own + static_cast<int>(i);
    sycl::group_barrier(item.get_group());
    own = kept[(own + 1) % words];
  });
}

} // namespace

int main() {
  sycl::queue queue{sycl::property::queue::in_order()};
  if (!queue.get_device().is_cpu()) return 77;
  constexpr std::size_t items = groups * group_size;
  const auto out = test::shared_array<int>(items);
  std::fill_n(out.get(), items, 0);
  launch(queue, out.get(), 1);
  queue.fill(out.get(), 0, items).wait();

  limit_growth_to(group_bytes / 2);
  CHECK_THROWS(sycl::errc::memory_allocation, "no room", launch(queue, out.get(), group_size));

  // Enough for one group at a time, which no thread can have for its own.
  limit_growth_to(group_bytes * 3 / 2);
  launch(queue, out.get(), group_size);
  queue.wait_and_throw();
  for (std::size_t i = 0; i < items; ++i) CHECK_EQ(out[i], 1);
}
