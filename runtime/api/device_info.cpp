// device::get_info, and the context's descriptors that follow from it.
#include "runtime/api/objects.hpp"

#include <algorithm>

namespace sycl {
namespace {

using facts = sheaf::backend::device_properties;

std::uint32_t vector_width(const facts &device, std::size_t element_bytes) {
  return std::max<std::uint32_t>(device.vector_bytes / element_bytes, 1);
}

std::vector<info::fp_config> fp_config_if(bool is_supported) {
  using enum info::fp_config;
  if (!is_supported) return {};
  return {denorm, inf_nan, round_to_nearest, round_to_zero, round_to_inf, fma};
}

std::vector<memory_order> all_orders() {
  return {memory_order::relaxed, memory_order::acquire, memory_order::release,
          memory_order::acq_rel, memory_order::seq_cst};
}

std::vector<memory_scope> all_scopes() {
  return {memory_scope::work_item, memory_scope::sub_group, memory_scope::work_group,
          memory_scope::device, memory_scope::system};
}

template <int Dimensions> range<Dimensions> max_extents(const facts &device) {
  range<Dimensions> result;
  for (int axis = 0; axis < Dimensions; ++axis)
    result[Dimensions - 1 - axis] = device.max_group_extent[axis];
  return result;
}

} // namespace

#define SHEAF_DEVICE_INFO(name, ...)                                                               \
  SHEAF_GET_INFO(device, device::name) {                                                           \
    [[maybe_unused]] const facts &is = m_impl->properties;                                         \
    return __VA_ARGS__;                                                                            \
  }

SHEAF_DEVICE_INFO(device_type, m_impl->type())
SHEAF_DEVICE_INFO(platform, get_platform())
SHEAF_DEVICE_INFO(name, is.name)
SHEAF_DEVICE_INFO(vendor, is.vendor)
SHEAF_DEVICE_INFO(driver_version, is.driver_version)
SHEAF_DEVICE_INFO(profile, "FULL_PROFILE")
SHEAF_DEVICE_INFO(version, is.version)
SHEAF_DEVICE_INFO(backend_version, is.version)
SHEAF_DEVICE_INFO(vendor_id, is.vendor_id)
SHEAF_DEVICE_INFO(max_compute_units, is.compute_units)
SHEAF_DEVICE_INFO(max_clock_frequency, is.clock_mhz)
SHEAF_DEVICE_INFO(address_bits, 64)

SHEAF_DEVICE_INFO(max_work_item_dimensions, 3)
SHEAF_DEVICE_INFO(max_work_item_sizes<1>, max_extents<1>(is))
SHEAF_DEVICE_INFO(max_work_item_sizes<2>, max_extents<2>(is))
SHEAF_DEVICE_INFO(max_work_item_sizes<3>, max_extents<3>(is))
SHEAF_DEVICE_INFO(max_work_group_size, is.max_group_size)
SHEAF_DEVICE_INFO(max_num_sub_groups, is.max_group_size / is.sub_group_sizes.front())
SHEAF_DEVICE_INFO(sub_group_sizes, is.sub_group_sizes)

#define SHEAF_VECTOR_WIDTHS(type, bytes, is_supported)                                             \
  SHEAF_DEVICE_INFO(preferred_vector_width_##type, (is_supported) ? vector_width(is, bytes) : 0)   \
  SHEAF_DEVICE_INFO(native_vector_width_##type, (is_supported) ? vector_width(is, bytes) : 0)
SHEAF_VECTOR_WIDTHS(char, 1, true)
SHEAF_VECTOR_WIDTHS(short, 2, true)
SHEAF_VECTOR_WIDTHS(int, 4, true)
SHEAF_VECTOR_WIDTHS(long, 8, true)
SHEAF_VECTOR_WIDTHS(long_long, 8, true)
SHEAF_VECTOR_WIDTHS(half, 2, has(aspect::fp16))
SHEAF_VECTOR_WIDTHS(float, 4, true)
SHEAF_VECTOR_WIDTHS(double, 8, has(aspect::fp64))
SHEAF_DEVICE_INFO(half_fp_config, fp_config_if(has(aspect::fp16)))
SHEAF_DEVICE_INFO(single_fp_config, fp_config_if(true))
SHEAF_DEVICE_INFO(double_fp_config, fp_config_if(has(aspect::fp64)))

SHEAF_DEVICE_INFO(max_mem_alloc_size, is.global_memory_bytes)
SHEAF_DEVICE_INFO(global_mem_size, is.global_memory_bytes)
SHEAF_DEVICE_INFO(global_mem_cache_size, is.cache_bytes)
SHEAF_DEVICE_INFO(global_mem_cache_line_size, is.cache_line_bytes)
SHEAF_DEVICE_INFO(global_mem_cache_type, info::global_mem_cache_type::read_write)
SHEAF_DEVICE_INFO(local_mem_size, is.local_memory_bytes)
SHEAF_DEVICE_INFO(local_mem_type, is.dedicated_local_memory ? info::local_mem_type::local
                                                            : info::local_mem_type::global)
// Constant buffers are ordinary ones.
SHEAF_DEVICE_INFO(max_constant_buffer_size, is.global_memory_bytes)
SHEAF_DEVICE_INFO(max_constant_args, is.max_closure_bytes / sizeof(accessor<int>))
SHEAF_DEVICE_INFO(max_parameter_size, is.max_closure_bytes)
// In bits. Sub-buffers work at any offset, and are fastest at multiples of this.
SHEAF_DEVICE_INFO(mem_base_addr_align, 1024)
SHEAF_DEVICE_INFO(error_correction_support, is.error_correction)
SHEAF_DEVICE_INFO(host_unified_memory, is.shares_host_memory)
SHEAF_DEVICE_INFO(usm_device_allocations, has(aspect::usm_device_allocations))
SHEAF_DEVICE_INFO(usm_host_allocations, has(aspect::usm_host_allocations))
SHEAF_DEVICE_INFO(usm_shared_allocations, has(aspect::usm_shared_allocations))
SHEAF_DEVICE_INFO(usm_system_allocations, has(aspect::usm_system_allocations))

SHEAF_DEVICE_INFO(atomic_memory_order_capabilities, all_orders())
SHEAF_DEVICE_INFO(atomic_fence_order_capabilities, all_orders())
SHEAF_DEVICE_INFO(atomic_memory_scope_capabilities, all_scopes())
SHEAF_DEVICE_INFO(atomic_fence_scope_capabilities, all_scopes())

// No device has aspect::image. The largest sizes are those of bindless images.
SHEAF_DEVICE_INFO(image_support, has(aspect::image))
SHEAF_DEVICE_INFO(max_read_image_args, 0)
SHEAF_DEVICE_INFO(max_write_image_args, 0)
SHEAF_DEVICE_INFO(max_samplers, 0)

SHEAF_DEVICE_INFO(profiling_timer_resolution, is.timer_resolution_ns)
SHEAF_DEVICE_INFO(queue_profiling, has(aspect::queue_profiling))
SHEAF_DEVICE_INFO(printf_buffer_size, 1 << 20)
SHEAF_DEVICE_INFO(is_endian_little, true)
SHEAF_DEVICE_INFO(is_available, !m_impl->driver.is_lost())
SHEAF_DEVICE_INFO(is_compiler_available, has(aspect::online_compiler))
SHEAF_DEVICE_INFO(is_linker_available, has(aspect::online_linker))
SHEAF_DEVICE_INFO(preferred_interop_user_sync, true)
SHEAF_DEVICE_INFO(execution_capabilities, {info::execution_capability::exec_kernel})
SHEAF_DEVICE_INFO(built_in_kernels, {})

SHEAF_DEVICE_INFO(partition_max_sub_devices, 0)
SHEAF_DEVICE_INFO(partition_properties, {})
SHEAF_DEVICE_INFO(partition_affinity_domains, {})
SHEAF_DEVICE_INFO(partition_type_property, info::partition_property::no_partition)
SHEAF_DEVICE_INFO(partition_type_affinity_domain, info::partition_affinity_domain::not_applicable)

#define SHEAF_INTEL_INFO(query, needed, ...)                                                       \
  template <>                                                                                      \
  SHEAF_EXPORT ext::intel::info::device::query::return_type                                        \
  device::get_info<ext::intel::info::device::query>() const {                                      \
    const facts &is = m_impl->properties;                                                          \
    if (!has(aspect::needed))                                                                      \
      detail::fail(errc::feature_not_supported, is.name + " lacks the aspect " #needed);           \
    return __VA_ARGS__;                                                                            \
  }
SHEAF_INTEL_INFO(uuid, ext_intel_device_info_uuid,
                 is.uuid.value_or(std::array<unsigned char, 16>()))
SHEAF_INTEL_INFO(memory_clock_rate, ext_intel_memory_clock_rate, is.memory_clock_mhz)
SHEAF_INTEL_INFO(memory_bus_width, ext_intel_memory_bus_width, is.memory_bus_bits)
SHEAF_INTEL_INFO(free_memory, ext_intel_free_memory,
                 detail::translating([&] { return m_impl->driver.free_memory_bytes(); }))

SHEAF_GET_INFO(device, device::parent_device) {
  detail::fail(errc::invalid,
               m_impl->properties.name + " is not a sub-device, so it has no parent");
}

SHEAF_GET_INFO(device, device::aspects) {
  std::vector<aspect> found;
  for (int value = 0; detail::name_of(static_cast<aspect>(value)); ++value)
    if (has(static_cast<aspect>(value))) found.push_back(static_cast<aspect>(value));
  return found;
}

// SYCL 1.2.1's way to ask for these aspects.
SHEAF_GET_INFO(device, device::extensions) {
  std::vector<std::string> found;
  if (has(aspect::fp16)) found.emplace_back("cl_khr_fp16");
  if (has(aspect::fp64)) found.emplace_back("cl_khr_fp64");
  if (has(aspect::atomic64))
    found.insert(found.end(), {"cl_khr_int64_base_atomics", "cl_khr_int64_extended_atomics"});
  return found;
}

bool device::has_extension(const std::string &extension) const {
  return std::ranges::count(get_info<info::device::extensions>(), extension) != 0;
}

SHEAF_GET_INFO(context, context::atomic_memory_order_capabilities) { return all_orders(); }
SHEAF_GET_INFO(context, context::atomic_fence_order_capabilities) { return all_orders(); }
SHEAF_GET_INFO(context, context::atomic_memory_scope_capabilities) { return all_scopes(); }
SHEAF_GET_INFO(context, context::atomic_fence_scope_capabilities) { return all_scopes(); }

} // namespace sycl
