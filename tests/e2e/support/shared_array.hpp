// Arrays that both a test and its kernels can reach.
#pragma once

#include <sycl/sycl.hpp>

#include <cstdio>
#include <memory>

namespace test {

inline sycl::queue &queue() {
  static sycl::queue in_order{sycl::property::queue::in_order()};
  return in_order;
}

/// Zeroed shared memory. Kernels capture `get()`.
template <class T> auto shared_array(std::size_t count) {
  const auto release = [](T *first) { sycl::free(static_cast<void *>(first), queue()); };
  std::unique_ptr<T[], decltype(release)> array(sycl::malloc_shared<T>(count, queue()), release);
  std::memset(static_cast<void *>(array.get()), 0, count * sizeof(T));
  return array;
}

/// Intel's newer GPUs lack that size. NVIDIA's run it without listing it.
inline bool runs_sub_groups_of_8() {
  return queue().get_device().get_info<sycl::info::device::sub_group_sizes>().front() != 16;
}

/// Ends the test as unsupported unless the device has `aspect`.
inline void require(sycl::aspect aspect) {
  if (queue().get_device().has(aspect)) return;
  std::fprintf(stderr, "the device lacks aspect::%s\n", sycl::detail::name_of(aspect));
  std::_Exit(77);
}

} // namespace test
