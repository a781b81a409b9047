// sycl_ext_oneapi_launch_queries: what `kernel::ext_oneapi_get_info` tells about a launch.
#pragma once

#include <sycl/kernel.hpp>
#include <sycl/queue.hpp>

#define SYCL_EXT_ONEAPI_LAUNCH_QUERIES 1

namespace sycl::detail {

/// Throws errc::invalid if `group_size` is zero.
SHEAF_EXPORT std::size_t resident_groups(const kernel &subject, const queue &target,
                                         std::size_t group_size, std::size_t local_bytes);
/// As `resident_groups`, which is an estimate, but counts only groups that are sure to run at once.
SHEAF_EXPORT std::size_t concurrent_groups(const kernel &subject, const queue &target,
                                           std::size_t group_size, std::size_t local_bytes);
SHEAF_EXPORT std::uint32_t sub_groups_of(const kernel &subject, const queue &target,
                                         std::size_t group_size);

} // namespace sycl::detail

namespace sycl::ext::oneapi::experimental::info::kernel_queue_specific {

/// How many such groups a launch with `use_root_sync` may have. Zero if the device cannot run one.
struct max_num_work_groups {
  using return_type = std::size_t;
  template <int Dimensions>
  static return_type sheaf_answer(const kernel &subject, const queue &target,
                                  const range<Dimensions> &group, std::size_t local_bytes) {
    return sycl::detail::concurrent_groups(subject, target, group.size(), local_bytes);
  }
  static return_type sheaf_answer(const kernel &subject, const queue &target,
                                  std::size_t group_size, std::size_t local_bytes) {
    return sycl::detail::concurrent_groups(subject, target, group_size, local_bytes);
  }
};

struct max_work_group_size {
  using return_type = std::size_t;
  // A template, because the library specialises `get_info` after it includes this.
  template <class Kernel>
  static return_type sheaf_answer(const Kernel &subject, const queue &target) {
    return subject.template get_info<sycl::info::kernel_device_specific::work_group_size>(
        target.get_device());
  }
};

template <int Dimensions> struct max_work_item_sizes {
  using return_type = id<Dimensions>;
  static return_type sheaf_answer(const kernel &subject, const queue &target) {
    const std::size_t most = max_work_group_size::sheaf_answer(subject, target);
    return_type sizes =
        target.get_device().get_info<sycl::info::device::max_work_item_sizes<Dimensions>>();
    for (int d = 0; d < Dimensions; ++d)
      if (sizes[d] > most) sizes[d] = most;
    return sizes;
  }
};

struct max_sub_group_size {
  using return_type = std::uint32_t;
  template <class Kernel, int Dimensions>
  static return_type sheaf_answer(const Kernel &subject, const queue &target,
                                  const range<Dimensions> &) {
    return subject.template get_info<sycl::info::kernel_device_specific::max_sub_group_size>(
        target.get_device());
  }
};

struct num_sub_groups {
  using return_type = std::uint32_t;
  template <int Dimensions>
  static return_type sheaf_answer(const kernel &subject, const queue &target,
                                  const range<Dimensions> &group) {
    return sycl::detail::sub_groups_of(subject, target, group.size());
  }
};

} // namespace sycl::ext::oneapi::experimental::info::kernel_queue_specific
