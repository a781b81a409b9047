#pragma once

#include <sycl/ext/oneapi/experimental/launch_queries.hpp>
#include <sycl/kernel_bundle.hpp>
#include <syclcompat/detail/args_selector.hpp>
#include <syclcompat/detail/cooperative_groups.hpp>
#include <syclcompat/detail/warps.hpp>
#include <syclcompat/dims.hpp>
#include <syclcompat/math.hpp>
#include <syclcompat/memory.hpp>

namespace syclcompat {
namespace detail {

/// An integer that overloads can tell from other integers.
template <class Tag, class T> class generic_error_type {
public:
  generic_error_type(T code = T()) : m_code(code) {}
  operator T() const { return m_code; }

private:
  T m_code;
};

} // namespace detail

using err0 = detail::generic_error_type<struct err0_tag, int>;
using err1 = detail::generic_error_type<struct err1_tag, int>;

inline int get_sycl_language_version() { return 202012; }

/// 0, 1 and 2 are CUDA's names for default streams.
inline queue_ptr int_as_queue_ptr(std::uintptr_t handle) {
  return handle <= 2 ? get_current_device().default_queue() : sycl::bit_cast<queue_ptr>(handle);
}

/// How many such groups of the kernel one compute unit runs at once.
template <class KernelName, int Dimensions>
std::size_t max_active_work_groups_per_cu(sycl::range<Dimensions> group, std::size_t local_bytes,
                                          const sycl::queue &queue = get_default_queue()) {
  const sycl::device device = queue.get_device();
  const auto bundle = sycl::get_kernel_bundle<KernelName, sycl::bundle_state::executable>(
      queue.get_context(), {device});
  return sycl::detail::resident_groups(bundle.template get_kernel<KernelName>(), queue,
                                       group.size(), local_bytes) /
         device.get_info<sycl::info::device::max_compute_units>();
}
template <class KernelName>
std::size_t max_active_work_groups_per_cu(dim3 group, std::size_t local_bytes,
                                          const sycl::queue &queue = get_default_queue()) {
  return max_active_work_groups_per_cu<KernelName>(sycl::range<3>(group), local_bytes, queue);
}

// Occupancy on the current device. It counts work-items and local memory, but not registers. The
// last three parameters describe Intel's GPUs, and change nothing on others.
namespace experimental {

/// How many such groups one compute unit runs at once. Returns -1, and answers for the largest
/// group, if `group_size` is above the device's limit; otherwise 0.
SHEAF_EXPORT int calculate_max_active_wg_per_xecore(int *groups, int group_size,
                                                    int local_bytes = 0, int sub_group_size = 32,
                                                    bool uses_barrier = false,
                                                    bool uses_large_grf = false);

/// A group size, up to `size_limit` unless that is 0, and the number of groups that fills the
/// device. Returns 0.
SHEAF_EXPORT int calculate_max_potential_wg(int *groups, int *group_size, int size_limit,
                                            int local_bytes = 0, int sub_group_size = 32,
                                            bool uses_barrier = false, bool uses_large_grf = false);

} // namespace experimental
} // namespace syclcompat
