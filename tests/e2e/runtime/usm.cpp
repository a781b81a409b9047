// Devices, contexts and unified shared memory.
// BUILD: -O1
// FAULTY: bad-free:allocations_are_known_by_address
// FAULTY: out-of-bounds:bad_copies_change_nothing
// FAULTY: *:freed_memory_outlives_the_work_in_flight
#include "check.hpp"

namespace {

using sycl::errc;
using sycl::usm::alloc;
namespace about = sycl::info::device;

void devices_describe_themselves(const sycl::queue &queue) {
  const sycl::device device = queue.get_device();
  CHECK(device == sycl::device() && device.get_platform() == queue.get_context().get_platform());
  CHECK(queue.get_context() == sycl::queue().get_context());
  CHECK(sycl::context(device) != queue.get_context());
  CHECK(device.is_cpu() != device.is_gpu() && device.get_info<about::is_available>());
  for (const sycl::aspect each : device.get_info<about::aspects>()) CHECK(device.has(each));
  CHECK_EQ(device.get_info<about::sub_group_sizes>().back(), 32);
  CHECK_EQ(device.get_info<about::max_work_item_sizes<1>>()[0],
           device.get_info<about::max_work_item_sizes<3>>()[2]);
  CHECK_THROWS(errc::runtime, device.get_info<about::name>().c_str(),
               sycl::queue{sycl::accelerator_selector_v});
  CHECK_THROWS(errc::invalid, "at least one", sycl::context(std::vector<sycl::device>()));
  CHECK_THROWS(errc::invalid, "not a sub-device", device.get_info<about::parent_device>());
}

void allocations_are_known_by_address(sycl::queue &queue) {
  const sycl::context context = queue.get_context(), other(queue.get_device());
  for (const alloc kind : {alloc::host, alloc::shared, alloc::device})
    for (const std::size_t bytes : {1UL, 5UL << 20}) {
      constexpr std::size_t alignment = 1 << 16;
      char *const first = sycl::aligned_alloc<char>(alignment, bytes, queue, kind);
      CHECK(first && reinterpret_cast<std::uintptr_t>(first) % alignment == 0);
      CHECK(sycl::get_pointer_type(first + bytes - 1, context) == kind);
      CHECK(sycl::get_pointer_type(first + bytes, context) == alloc::unknown);
      CHECK(sycl::get_pointer_type(first, other) == alloc::unknown);
      CHECK(sycl::get_pointer_device(first, context) == queue.get_device());
      queue.prefetch(first, bytes, queue.mem_advise(first, bytes, 0)).wait_and_throw();
      queue.prefetch(first, 2 * bytes, queue.mem_advise(first, 2 * bytes, 0)).wait_and_throw();
      CHECK_THROWS(errc::invalid, "not the start", sycl::free(first + 1, queue));
      sycl::free(first, queue);
      CHECK_THROWS(errc::invalid, "freed already", sycl::free(first, queue));
      CHECK_THROWS(errc::invalid, "not in a USM", sycl::get_pointer_device(first, context));
    }
  CHECK(!sycl::malloc_device(0, queue) && !sycl::malloc_device(std::size_t{1} << 50, queue));
  CHECK(!sycl::malloc_device<double>(std::size_t{1} << 62, queue) &&
        !sycl::aligned_alloc_device(24, 8, queue));
  sycl::free(nullptr, queue);
}

void bad_copies_change_nothing(sycl::queue &queue) {
  std::vector<int, sycl::usm_allocator<int, alloc::shared>> cells(16, 1, queue);
  int *const first = cells.data(), pageable[32] = {};
  constexpr std::size_t huge = ~std::size_t{0} / 2;
  CHECK_THROWS(errc::invalid, "destination of a copy is a null", queue.memcpy(nullptr, first, 4));
  CHECK_THROWS(errc::invalid, "source of a copy is a null", queue.memcpy(first, nullptr, 4));
  CHECK_THROWS(errc::invalid, "destination of a fill is a null", queue.memset(nullptr, 0, 4));
  CHECK_THROWS(errc::invalid, "from offset 4 of a USM allocation of 64",
               queue.copy(pageable, first + 1, 16));
  CHECK_THROWS(errc::invalid, "needs 68 bytes", queue.ext_oneapi_fill2d(first, 8, 0, 1, 3));
  CHECK_THROWS(errc::invalid, "overflows", queue.fill(first, 0, huge));
  CHECK_THROWS(errc::invalid, "overflows", queue.memset(pageable, 0, huge));
  CHECK_THROWS(errc::invalid, "overflows", queue.ext_oneapi_memset2d(first, huge, 0, 1, 4));
  CHECK_THROWS(errc::invalid, "more than its pitch", queue.ext_oneapi_memset2d(first, 2, 0, 3, 1));
  queue.memcpy(nullptr, nullptr, 0);
  queue.ext_oneapi_memcpy2d(nullptr, 4, nullptr, 4, 4, 0);
  queue.wait_and_throw();
  CHECK_EQ(std::count(cells.begin(), cells.end(), 1), 16);
}

/// SYCL forbids this, but programs that came from CUDA do it.
void freed_memory_outlives_the_work_in_flight() {
  sycl::queue queue(sycl::property::queue::in_order{});
  constexpr int rounds = 20, count = 1 << 20;
  std::vector<std::vector<int>> results(rounds, std::vector<int>(count));
  for (int round = 0; round < rounds; ++round) {
    int *const scratch = sycl::malloc_device<int>(count, queue);
    queue.parallel_for(count, [=](sycl::id<1> i) { scratch[i] = round; });
    queue.copy(scratch, results[round].data(), count);
    sycl::free(scratch, queue);
  }
  queue.wait_and_throw();
  for (int round = 0; round < rounds; ++round)
    CHECK_EQ(std::count(results[round].begin(), results[round].end(), round), count);
}

/// Large enough to be shared among threads and to bypass the cache, at an odd alignment.
void large_strided_fills_and_copies(sycl::queue &queue) {
  constexpr std::size_t width = 3 * 20001, pitch = width + 6, rows = 1200, bytes = pitch * rows + 1;
  const std::array<char, 3> pattern{1, 2, 3};
  char *const block = sycl::malloc_device<char>(bytes, queue);
  std::vector<char> seen(bytes, 9);
  queue.memset(block, 7, bytes).wait();
  queue.ext_oneapi_fill2d(block + 1, pitch / 3, pattern, width / 3, rows).wait();
  queue.ext_oneapi_memcpy2d(seen.data(), pitch, block, pitch, width + 2, rows).wait();
  for (std::size_t row = 0; row < rows; ++row)
    for (std::size_t column = 0; column < pitch; ++column) {
      const bool is_filled = column >= 1 && column <= width;
      CHECK(seen[row * pitch + column] == (is_filled            ? pattern[(column - 1) % 3]
                                           : column < width + 2 ? 7
                                                                : 9));
    }
  sycl::free(block, queue);
}

} // namespace

int main() {
  sycl::queue queue;
  devices_describe_themselves(queue);
  allocations_are_known_by_address(queue);
  bad_copies_change_nothing(queue);
  freed_memory_outlives_the_work_in_flight();
  large_strided_fills_and_copies(queue);
}
