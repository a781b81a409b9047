// The descriptors that `get_info` takes, and the enumerations it returns.
#pragma once

#include <sycl/aspects.hpp>
#include <sycl/detail/library.hpp>
#include <sycl/id.hpp>
#include <sycl/kernel_bundle_enums.hpp>
#include <sycl/memory_enums.hpp>
#include <sycl/range.hpp>

#include <cstdint>
#include <string>
#include <vector>

#define SYCL_KHR_MAX_WORK_GROUP_QUERIES 1
#define SYCL_EXT_ONEAPI_MAX_WORK_GROUP_QUERY 1
#define SYCL_EXT_ONEAPI_NUM_COMPUTE_UNITS 1

namespace sycl::info {

enum class device_type { cpu, gpu, accelerator, custom, automatic, host, all };
enum class partition_property {
  no_partition,
  partition_equally,
  partition_by_counts,
  partition_by_affinity_domain
};
enum class partition_affinity_domain {
  not_applicable,
  numa,
  L4_cache,
  L3_cache,
  L2_cache,
  L1_cache,
  next_partitionable
};
enum class local_mem_type { none, local, global };
enum class fp_config {
  denorm,
  inf_nan,
  round_to_nearest,
  round_to_zero,
  round_to_inf,
  fma,
  correctly_rounded_divide_sqrt,
  soft_float
};
enum class global_mem_cache_type { none, read_only, read_write };
enum class execution_capability { exec_kernel, exec_native_kernel };
enum class event_command_status { submitted, running, complete, ext_oneapi_unknown };

// Descriptors are exported because the library's `get_info` symbols are named after them.
#define SHEAF_INFO(name, ...)                                                                      \
  struct SHEAF_EXPORT name {                                                                       \
    using return_type = __VA_ARGS__;                                                               \
  };

namespace platform {
SHEAF_INFO(name, std::string)
SHEAF_INFO(vendor, std::string)
SHEAF_INFO(version, std::string)
SHEAF_INFO(profile, std::string)
SHEAF_INFO(extensions, std::vector<std::string>)
} // namespace platform

namespace context {
SHEAF_INFO(platform, sycl::platform)
SHEAF_INFO(devices, std::vector<sycl::device>)
SHEAF_INFO(atomic_memory_order_capabilities, std::vector<memory_order>)
SHEAF_INFO(atomic_fence_order_capabilities, std::vector<memory_order>)
SHEAF_INFO(atomic_memory_scope_capabilities, std::vector<memory_scope>)
SHEAF_INFO(atomic_fence_scope_capabilities, std::vector<memory_scope>)
} // namespace context

namespace device {
SHEAF_INFO(device_type, info::device_type)
SHEAF_INFO(platform, sycl::platform)
SHEAF_INFO(aspects, std::vector<aspect>)
SHEAF_INFO(name, std::string)
SHEAF_INFO(vendor, std::string)
SHEAF_INFO(driver_version, std::string)
SHEAF_INFO(profile, std::string)
SHEAF_INFO(version, std::string)
SHEAF_INFO(backend_version, std::string)
SHEAF_INFO(vendor_id, std::uint32_t)
SHEAF_INFO(max_compute_units, std::uint32_t)
SHEAF_INFO(max_clock_frequency, std::uint32_t)
SHEAF_INFO(address_bits, std::uint32_t)
SHEAF_INFO(max_work_item_dimensions, std::uint32_t)
SHEAF_INFO(max_num_sub_groups, std::uint32_t)
SHEAF_INFO(max_work_group_size, std::size_t)
SHEAF_INFO(sub_group_sizes, std::vector<std::size_t>)
SHEAF_INFO(preferred_vector_width_char, std::uint32_t)
SHEAF_INFO(preferred_vector_width_short, std::uint32_t)
SHEAF_INFO(preferred_vector_width_int, std::uint32_t)
SHEAF_INFO(preferred_vector_width_long, std::uint32_t)
SHEAF_INFO(preferred_vector_width_long_long, std::uint32_t)
SHEAF_INFO(preferred_vector_width_float, std::uint32_t)
SHEAF_INFO(preferred_vector_width_double, std::uint32_t)
SHEAF_INFO(preferred_vector_width_half, std::uint32_t)
SHEAF_INFO(native_vector_width_char, std::uint32_t)
SHEAF_INFO(native_vector_width_short, std::uint32_t)
SHEAF_INFO(native_vector_width_int, std::uint32_t)
SHEAF_INFO(native_vector_width_long, std::uint32_t)
SHEAF_INFO(native_vector_width_long_long, std::uint32_t)
SHEAF_INFO(native_vector_width_float, std::uint32_t)
SHEAF_INFO(native_vector_width_double, std::uint32_t)
SHEAF_INFO(native_vector_width_half, std::uint32_t)
SHEAF_INFO(half_fp_config, std::vector<fp_config>)
SHEAF_INFO(single_fp_config, std::vector<fp_config>)
SHEAF_INFO(double_fp_config, std::vector<fp_config>)
SHEAF_INFO(max_mem_alloc_size, std::uint64_t)
SHEAF_INFO(global_mem_size, std::uint64_t)
SHEAF_INFO(global_mem_cache_size, std::uint64_t)
SHEAF_INFO(local_mem_size, std::uint64_t)
SHEAF_INFO(max_constant_buffer_size, std::uint64_t)
SHEAF_INFO(mem_base_addr_align, std::uint32_t)
SHEAF_INFO(global_mem_cache_line_size, std::uint32_t)
SHEAF_INFO(max_constant_args, std::uint32_t)
SHEAF_INFO(global_mem_cache_type, info::global_mem_cache_type)
SHEAF_INFO(local_mem_type, info::local_mem_type)
SHEAF_INFO(atomic_memory_order_capabilities, std::vector<memory_order>)
SHEAF_INFO(atomic_fence_order_capabilities, std::vector<memory_order>)
SHEAF_INFO(atomic_memory_scope_capabilities, std::vector<memory_scope>)
SHEAF_INFO(atomic_fence_scope_capabilities, std::vector<memory_scope>)
SHEAF_INFO(max_read_image_args, std::uint32_t)
SHEAF_INFO(max_write_image_args, std::uint32_t)
SHEAF_INFO(max_samplers, std::uint32_t)
SHEAF_INFO(image2d_max_width, std::size_t)
SHEAF_INFO(image2d_max_height, std::size_t)
SHEAF_INFO(image3d_max_width, std::size_t)
SHEAF_INFO(image3d_max_height, std::size_t)
SHEAF_INFO(image3d_max_depth, std::size_t)
SHEAF_INFO(image_max_buffer_size, std::size_t)
SHEAF_INFO(image_max_array_size, std::size_t)
SHEAF_INFO(max_parameter_size, std::size_t)
SHEAF_INFO(profiling_timer_resolution, std::size_t)
SHEAF_INFO(printf_buffer_size, std::size_t)
SHEAF_INFO(image_support, bool)
SHEAF_INFO(error_correction_support, bool)
SHEAF_INFO(host_unified_memory, bool)
SHEAF_INFO(is_endian_little, bool)
SHEAF_INFO(is_available, bool)
SHEAF_INFO(is_compiler_available, bool)
SHEAF_INFO(is_linker_available, bool)
SHEAF_INFO(queue_profiling, bool)
SHEAF_INFO(sub_group_independent_forward_progress, bool)
SHEAF_INFO(preferred_interop_user_sync, bool)
SHEAF_INFO(usm_device_allocations, bool)
SHEAF_INFO(usm_host_allocations, bool)
SHEAF_INFO(usm_shared_allocations, bool)
SHEAF_INFO(usm_system_allocations, bool)
SHEAF_INFO(execution_capabilities, std::vector<execution_capability>)
SHEAF_INFO(built_in_kernels, std::vector<std::string>)
SHEAF_INFO(built_in_kernel_ids, std::vector<kernel_id>)
SHEAF_INFO(extensions, std::vector<std::string>)
SHEAF_INFO(reference_count, std::uint32_t)
SHEAF_INFO(parent_device, sycl::device)
SHEAF_INFO(partition_max_sub_devices, std::uint32_t)
SHEAF_INFO(partition_properties, std::vector<partition_property>)
SHEAF_INFO(partition_affinity_domains, std::vector<partition_affinity_domain>)
SHEAF_INFO(partition_type_property, partition_property)
SHEAF_INFO(partition_type_affinity_domain, partition_affinity_domain)
template <int Dimensions = 3> SHEAF_INFO(max_work_item_sizes, range<Dimensions>)
} // namespace device

namespace queue {
SHEAF_INFO(context, sycl::context)
SHEAF_INFO(device, sycl::device)
} // namespace queue

namespace event {
SHEAF_INFO(command_execution_status, event_command_status)
} // namespace event

namespace event_profiling {
SHEAF_INFO(command_submit, std::uint64_t)
SHEAF_INFO(command_start, std::uint64_t)
SHEAF_INFO(command_end, std::uint64_t)
} // namespace event_profiling

namespace kernel {
SHEAF_INFO(num_args, std::uint32_t)
SHEAF_INFO(attributes, std::string)
} // namespace kernel

namespace kernel_device_specific {
SHEAF_INFO(global_work_size, range<3>)
SHEAF_INFO(work_group_size, std::size_t)
SHEAF_INFO(compile_work_group_size, range<3>)
SHEAF_INFO(preferred_work_group_size_multiple, std::size_t)
SHEAF_INFO(private_mem_size, std::size_t)
SHEAF_INFO(max_num_sub_groups, std::uint32_t)
SHEAF_INFO(compile_num_sub_groups, std::uint32_t)
SHEAF_INFO(max_sub_group_size, std::uint32_t)
SHEAF_INFO(compile_sub_group_size, std::uint32_t)
} // namespace kernel_device_specific

} // namespace sycl::info

namespace sycl::khr::info::device {
SHEAF_INFO(max_work_group_range_size, std::size_t)
template <int Dimensions = 3> SHEAF_INFO(max_work_group_range, range<Dimensions>)
} // namespace sycl::khr::info::device

namespace sycl::ext::oneapi::info::device {
SHEAF_INFO(num_compute_units, std::size_t)
} // namespace sycl::ext::oneapi::info::device

namespace sycl::ext::oneapi::experimental::info::device {
SHEAF_INFO(max_global_work_groups, std::size_t)
template <int Dimensions> SHEAF_INFO(max_work_groups, id<Dimensions>)
} // namespace sycl::ext::oneapi::experimental::info::device

#undef SHEAF_INFO

namespace sycl::detail {

// What `get_backend_info` takes. Each throws errc::backend_mismatch if it is another back end's.
SHEAF_EXPORT std::string backend_info(const device &subject, info::platform::version);
SHEAF_EXPORT std::string backend_info(const device &subject, info::device::version);
SHEAF_EXPORT std::string backend_info(const device &subject, info::device::backend_version);

} // namespace sycl::detail
