// device::get_info, and the context's descriptors that follow from it.
#include "runtime/api/interop/interop.hpp"
#include "runtime/api/objects.hpp"

#include <algorithm>
#include <cstdio>
#include <limits>

#include <sycl/ext/codeplay/experimental/max_registers_query.hpp>
#include <sycl/ext/oneapi/experimental/composite_device.hpp>

namespace sycl {
namespace {

using facts = sheaf::backend::device_properties;
using sheaf::backend::atomic_support;

std::uint32_t vector_width(const facts &device, std::size_t element_bytes) {
  return std::max<std::uint32_t>(device.vector_bytes / element_bytes, 1);
}

std::vector<info::fp_config> fp_config_of(const sheaf::backend::float_support &type) {
  using enum info::fp_config;
  std::vector found{inf_nan, round_to_nearest};
  if (type.denormals) found.insert(found.begin(), denorm);
  if (type.directed_rounding) found.insert(found.end(), {round_to_zero, round_to_inf});
  if (type.fma) found.push_back(fma);
  if (type.exact_divide_and_sqrt) found.push_back(correctly_rounded_divide_sqrt);
  return found;
}

/// The ABI lists orders and scopes as SYCL does, from the weakest on.
template <class Enum, class AbiEnum> std::vector<Enum> all_between(Enum first, AbiEnum last) {
  std::vector<Enum> found;
  for (auto value = static_cast<unsigned>(first); value <= static_cast<unsigned>(last); ++value)
    found.push_back(static_cast<Enum>(value));
  return found;
}

atomic_support shared_by(const std::vector<device> &devices, atomic_support facts::*kind) {
  atomic_support least;
  for (const device &each : devices) {
    const atomic_support &own = detail::impl_of(each).properties.*kind;
    least = {std::min(least.order, own.order), std::min(least.scope, own.scope)};
  }
  return least;
}

void require_opencl(const char *descriptor, const device &subject) {
  if (subject.get_backend() != backend::opencl)
    detail::fail(errc::invalid, "info::device::" + std::string(descriptor) +
                                    " exists only on OpenCL, and not on " +
                                    detail::describe(subject));
}

template <int Dimensions> range<Dimensions> in_sycl_order(std::array<std::size_t, 3> by_axis) {
  range<Dimensions> result;
  for (int axis = 0; axis < Dimensions; ++axis) result[Dimensions - 1 - axis] = by_axis[axis];
  return result;
}

/// Every back end runs more groups, in several launches if it must. But programs keep this limit in
/// an `int`.
constexpr std::size_t most_groups = std::numeric_limits<int>::max();
constexpr std::array most_groups_by_axis{most_groups, most_groups, most_groups};

std::uint64_t largest_allocation(const facts &device) {
  return device.max_allocation_bytes != 0 ? device.max_allocation_bytes
                                          : device.global_memory_bytes;
}

std::string text_of(const sheaf::backend::pci_address &at) {
  char text[40];
  std::snprintf(text, sizeof text, "%04x:%02x:%02x.%x", at.domain, at.bus, at.device, at.function);
  return text;
}

} // namespace

#define SHEAF_INFO_IN(home, name, ...)                                                             \
  template <>                                                                                      \
  SHEAF_EXPORT home::device::name::return_type device::get_info<home::device::name>() const {      \
    [[maybe_unused]] const facts &is = m_impl->properties;                                         \
    return __VA_ARGS__;                                                                            \
  }
#define SHEAF_DEVICE_INFO(...) SHEAF_INFO_IN(info, __VA_ARGS__)
#define SHEAF_OPENCL_INFO(name, ...)                                                               \
  SHEAF_GET_INFO(device, device::name) {                                                           \
    require_opencl(#name, *this);                                                                  \
    return __VA_ARGS__;                                                                            \
  }

SHEAF_DEVICE_INFO(device_type, is_gpu() ? info::device_type::gpu : m_impl->type())
SHEAF_DEVICE_INFO(platform, get_platform())
SHEAF_DEVICE_INFO(name, is.name)
SHEAF_DEVICE_INFO(vendor, is.vendor)
SHEAF_DEVICE_INFO(driver_version, is.driver_version)
SHEAF_OPENCL_INFO(profile, "FULL_PROFILE")
SHEAF_DEVICE_INFO(version, is.version)
SHEAF_DEVICE_INFO(backend_version, is.backend_version.empty() ? is.version : is.backend_version)
SHEAF_DEVICE_INFO(vendor_id, is.vendor_id)
SHEAF_DEVICE_INFO(max_compute_units, is.compute_units)
SHEAF_DEVICE_INFO(max_clock_frequency, is.clock_mhz)
SHEAF_DEVICE_INFO(address_bits, 64)
// OpenCL's answer for a device that is never released, and no device or sub-device here is.
SHEAF_DEVICE_INFO(reference_count, 1)

SHEAF_DEVICE_INFO(max_work_item_dimensions, 3)
SHEAF_DEVICE_INFO(max_work_item_sizes<1>, in_sycl_order<1>(is.max_group_extent))
SHEAF_DEVICE_INFO(max_work_item_sizes<2>, in_sycl_order<2>(is.max_group_extent))
SHEAF_DEVICE_INFO(max_work_item_sizes<3>, in_sycl_order<3>(is.max_group_extent))
SHEAF_DEVICE_INFO(max_work_group_size, is.max_group_size)
SHEAF_DEVICE_INFO(max_num_sub_groups, is.max_group_size / is.sub_group_sizes.front())
SHEAF_DEVICE_INFO(sub_group_sizes, is.sub_group_sizes)
SHEAF_DEVICE_INFO(sub_group_independent_forward_progress, false)

#define SHEAF_GROUP_COUNTS(D)                                                                      \
  SHEAF_INFO_IN(khr::info, max_work_group_range<D>, in_sycl_order<D>(most_groups_by_axis))         \
  SHEAF_INFO_IN(ext::oneapi::experimental::info, max_work_groups<D>,                               \
                in_sycl_order<D>(most_groups_by_axis))
SHEAF_GROUP_COUNTS(1)
SHEAF_GROUP_COUNTS(2)
SHEAF_GROUP_COUNTS(3)
SHEAF_INFO_IN(khr::info, max_work_group_range_size, most_groups)
SHEAF_INFO_IN(ext::oneapi::experimental::info, max_global_work_groups, most_groups)
SHEAF_INFO_IN(ext::oneapi::info, num_compute_units, is.compute_units)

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
SHEAF_DEVICE_INFO(half_fp_config,
                  has(aspect::fp16) ? fp_config_of(is.halves) : std::vector<info::fp_config>())
SHEAF_DEVICE_INFO(single_fp_config, fp_config_of(is.floats))
SHEAF_DEVICE_INFO(double_fp_config,
                  has(aspect::fp64) ? fp_config_of(is.doubles) : std::vector<info::fp_config>())

SHEAF_DEVICE_INFO(max_mem_alloc_size, largest_allocation(is))
SHEAF_DEVICE_INFO(global_mem_size, is.global_memory_bytes)
SHEAF_DEVICE_INFO(global_mem_cache_size, is.cache_bytes)
SHEAF_DEVICE_INFO(global_mem_cache_line_size, is.cache_line_bytes)
SHEAF_DEVICE_INFO(global_mem_cache_type, info::global_mem_cache_type::read_write)
SHEAF_DEVICE_INFO(local_mem_size, is.local_memory_bytes)
SHEAF_DEVICE_INFO(local_mem_type, is.dedicated_local_memory ? info::local_mem_type::local
                                                            : info::local_mem_type::global)
// Constant buffers are ordinary buffers.
SHEAF_DEVICE_INFO(max_constant_buffer_size, largest_allocation(is))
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

#define SHEAF_CAPABILITIES(name, kind, weakest, limit)                                             \
  SHEAF_DEVICE_INFO(name, all_between(weakest, is.kind.limit))                                     \
  SHEAF_GET_INFO(context, context::name) {                                                         \
    return all_between(weakest, shared_by(m_impl->devices, &facts::kind).limit);                   \
  }
SHEAF_CAPABILITIES(atomic_memory_order_capabilities, atomics, memory_order::relaxed, order)
SHEAF_CAPABILITIES(atomic_fence_order_capabilities, fences, memory_order::relaxed, order)
SHEAF_CAPABILITIES(atomic_memory_scope_capabilities, atomics, memory_scope::sub_group, scope)
SHEAF_CAPABILITIES(atomic_fence_scope_capabilities, fences, memory_scope::work_item, scope)

// Image accessors are plain data, with no limit of their own: these values are SYCL's minimums.
SHEAF_DEVICE_INFO(image_support, has(aspect::image))
SHEAF_DEVICE_INFO(max_read_image_args, 128)
SHEAF_DEVICE_INFO(max_write_image_args, 8)
SHEAF_DEVICE_INFO(max_samplers, 16)

SHEAF_DEVICE_INFO(profiling_timer_resolution, is.timer_resolution_ns)
SHEAF_DEVICE_INFO(queue_profiling, has(aspect::queue_profiling))
SHEAF_DEVICE_INFO(printf_buffer_size, is.printf_buffer_bytes)
SHEAF_DEVICE_INFO(is_endian_little, true)
SHEAF_DEVICE_INFO(is_available, !m_impl->driver.is_lost())
SHEAF_DEVICE_INFO(is_compiler_available, has(aspect::online_compiler))
SHEAF_DEVICE_INFO(is_linker_available, has(aspect::online_linker))
SHEAF_OPENCL_INFO(preferred_interop_user_sync, true)
SHEAF_OPENCL_INFO(execution_capabilities, {info::execution_capability::exec_kernel})
SHEAF_DEVICE_INFO(built_in_kernels, {})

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
SHEAF_INTEL_INFO(device_id, ext_intel_device_id, is.device_id)
SHEAF_INTEL_INFO(pci_address, ext_intel_pci_address,
                 text_of(is.pci.value_or(sheaf::backend::pci_address())))
SHEAF_INTEL_INFO(memory_clock_rate, ext_intel_memory_clock_rate, is.memory_clock_mhz)
SHEAF_INTEL_INFO(memory_bus_width, ext_intel_memory_bus_width, is.memory_bus_bits)
SHEAF_INTEL_INFO(gpu_eu_count, ext_intel_gpu_eu_count, is.compute_units)
SHEAF_INTEL_INFO(gpu_eu_simd_width, ext_intel_gpu_eu_simd_width, is.intel_layout.simd_width)
SHEAF_INTEL_INFO(gpu_slices, ext_intel_gpu_slices, is.intel_layout.slices)
SHEAF_INTEL_INFO(gpu_subslices_per_slice, ext_intel_gpu_subslices_per_slice,
                 is.intel_layout.sub_slices_per_slice)
SHEAF_INTEL_INFO(gpu_eu_count_per_subslice, ext_intel_gpu_eu_count_per_subslice,
                 is.intel_layout.units_per_sub_slice)
SHEAF_INTEL_INFO(gpu_hw_threads_per_eu, ext_intel_gpu_hw_threads_per_eu,
                 is.intel_layout.threads_per_unit)
SHEAF_INTEL_INFO(free_memory, ext_intel_free_memory,
                 detail::translating([&] { return m_impl->driver.free_memory_bytes(); }))

SHEAF_INFO_IN(ext::intel::info, max_compute_queue_indices, 1)
SHEAF_INFO_IN(ext::oneapi::experimental::info, component_devices, {})
template <>
SHEAF_EXPORT device
device::get_info<ext::oneapi::experimental::info::device::composite_device>() const {
  detail::fail(errc::invalid, m_impl->properties.name + " is no component of a composite device");
}
SHEAF_INFO_IN(ext::codeplay::experimental::info, max_registers_per_work_group,
              is.registers_per_group != 0
                  ? is.registers_per_group
                  : throw exception(errc::invalid,
                                    "registers do not limit work-groups on " + is.name))

SHEAF_GET_INFO(device, device::aspects) {
  std::vector<aspect> found;
  for (int value = 0; detail::name_of(static_cast<aspect>(value)); ++value)
    if (has(static_cast<aspect>(value))) found.push_back(static_cast<aspect>(value));
  return found;
}

SHEAF_GET_INFO(device, device::extensions) {
  std::vector<std::string> found = m_impl->properties.extensions;
  // SYCL 1.2.1's way to ask for these aspects.
  for (const auto &[needed, name] :
       {std::pair(aspect::fp16, "cl_khr_fp16"), std::pair(aspect::fp64, "cl_khr_fp64"),
        std::pair(aspect::atomic64, "cl_khr_int64_base_atomics"),
        std::pair(aspect::atomic64, "cl_khr_int64_extended_atomics")})
    if (has(needed) && std::ranges::find(found, name) == found.end()) found.emplace_back(name);
  return found;
}

bool device::has_extension(const std::string &extension) const {
  return std::ranges::count(get_info<info::device::extensions>(), extension) != 0;
}

std::string detail::backend_info(const device &subject, info::platform::version) {
  require_backend(backend::opencl, subject.get_backend());
  return subject.get_platform().get_info<info::platform::version>();
}

std::string detail::backend_info(const device &subject, info::device::version) {
  require_backend(backend::opencl, subject.get_backend());
  return subject.get_info<info::device::version>();
}

std::string detail::backend_info(const device &subject, info::device::backend_version) {
  require_backend(backend::ext_oneapi_level_zero, subject.get_backend());
  return subject.get_info<info::device::backend_version>();
}

} // namespace sycl
