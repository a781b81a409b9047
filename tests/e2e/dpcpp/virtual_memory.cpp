// Physical memory, mapped into reserved addresses.
// NOT ON aarch64-linux-gnu: QEMU's mremap cannot map the same pages twice
#include "check.hpp"
#include "shared_array.hpp"

namespace {

namespace ext = sycl::ext::oneapi::experimental;
using mode = ext::address_access_mode;
using sycl::errc;
using test::queue;

struct reserved {
  sycl::context within = queue().get_context();
  std::size_t granule = ext::get_mem_granularity(within);
  std::size_t ints = granule / sizeof(int);
  std::uintptr_t first = ext::reserve_virtual_mem(4 * granule, within);

  int *map(const ext::physical_mem &memory, std::size_t slot,
           mode access = mode::read_write) const {
    return static_cast<int *>(memory.map(first + slot * granule, memory.size(), access));
  }
};

std::vector<int> read(const int *values, std::size_t count) {
  std::vector<int> seen(count);
  queue().copy(values, seen.data(), count).wait_and_throw();
  return seen;
}

void grows_and_moves(const reserved &range) {
  const ext::physical_mem low(queue(), range.granule), high(queue(), range.granule);
  CHECK(low != high && low.get_device() == queue().get_device());
  int *const values = range.map(low, 0);
  CHECK(range.map(high, 1) == values + range.ints);
  CHECK(sycl::get_pointer_type(values + range.ints, range.within) == sycl::usm::alloc::device);

  queue().parallel_for(2 * range.ints, [=](std::size_t i) { values[i] = static_cast<int>(i); });
  std::vector<int> wanted(2 * range.ints);
  std::iota(wanted.begin(), wanted.end(), 0);
  CHECK(read(values, wanted.size()) == wanted);

  // The fill is still on its way, and must reach the memory before its address goes.
  queue().fill(values + range.ints, 9, range.ints);
  ext::unmap(values + range.ints, range.granule, range.within);
  int *const moved = range.map(high, 3, mode::read);
  CHECK(read(moved, range.ints) == std::vector<int>(range.ints, 9));
  ext::unmap(moved, range.granule, range.within);
  ext::unmap(values, range.granule, range.within);
  CHECK(sycl::get_pointer_type(values, range.within) == sycl::usm::alloc::unknown);
}

void changes_access(const reserved &range) {
  // The mapping alone keeps the memory.
  int *const values = range.map(ext::physical_mem(queue(), range.granule), 2, mode::none);
  for (const mode each : {mode::read, mode::none, mode::read_write}) {
    ext::set_access_mode(values, range.granule, each, range.within);
    CHECK(ext::get_access_mode(values, range.granule, range.within) == each);
  }
  queue().fill(values, 4, range.ints);
  CHECK(read(values, range.ints) == std::vector<int>(range.ints, 4));
  ext::unmap(values, range.granule, range.within);
}

void maps_a_part(const reserved &range) {
  const ext::physical_mem memory(queue(), 2 * range.granule);
  int *const values = range.map(memory, 0);
  queue().fill(values, 1, range.ints);
  queue().fill(values + range.ints, 2, range.ints).wait();
  const auto map_second_half = [&] {
    return static_cast<int *>(
        memory.map(range.first + 2 * range.granule, range.granule, mode::read, range.granule));
  };
  if (queue().get_backend() == sycl::backend::ext_oneapi_cuda) {
    CHECK_THROWS(errc::feature_not_supported, "whole", map_second_half());
  } else {
    const int *const half = map_second_half();
    CHECK(read(half, range.ints) == std::vector<int>(range.ints, 2));
    ext::unmap(half, range.granule, range.within);
  }
  ext::unmap(values, memory.size(), range.within);
}

void refuses_misuse(const reserved &range) {
  const ext::physical_mem memory(queue(), 2 * range.granule);
  int *const values = range.map(memory, 1);
  CHECK_THROWS(errc::invalid, "granularity", ext::physical_mem(queue(), 100));
  CHECK_THROWS(errc::memory_allocation, "no room", ext::physical_mem(queue(), 1ULL << 50));
  CHECK_THROWS(errc::invalid, "mapped already", range.map(memory, 0));
  CHECK_THROWS(errc::invalid, "mapped already", range.map(memory, 2));
  CHECK_THROWS(errc::invalid, "reservation", range.map(memory, 3));
  CHECK_THROWS(errc::invalid, "one call", ext::unmap(values, range.granule, range.within));
  CHECK_THROWS(errc::invalid, "not all mapped",
               ext::set_access_mode(values, 3 * range.granule, mode::read, range.within));
  CHECK(ext::get_access_mode(values, range.granule, range.within) == mode::read_write);
  CHECK_THROWS(errc::invalid, "still has",
               ext::free_virtual_mem(range.first, 4 * range.granule, range.within));
  ext::unmap(values, memory.size(), range.within);
}

} // namespace

int main() {
  if (!queue().get_device().has(sycl::aspect::ext_oneapi_virtual_mem)) {
    CHECK_THROWS(errc::feature_not_supported, "ext_oneapi_virtual_mem", reserved());
    CHECK_THROWS(errc::feature_not_supported, "ext_oneapi_virtual_mem",
                 ext::physical_mem(queue(), 1 << 21));
    return 0;
  }
  const reserved range;
  grows_and_moves(range);
  changes_access(range);
  maps_a_part(range);
  refuses_misuse(range);
  ext::free_virtual_mem(range.first, 4 * range.granule, range.within);
}
