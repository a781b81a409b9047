#include "runtime/api/devices/discovery.hpp"
#include "support/settings.hpp"

#include <sycl/ext/oneapi/experimental/current_device.hpp>

#include <algorithm>

namespace sycl {
namespace detail {

info::device_type device_impl::type() const {
  using enum sheaf::backend::device_type;
  return properties.type == cpu   ? info::device_type::cpu
         : properties.type == gpu ? info::device_type::gpu
                                  : info::device_type::accelerator;
}

bool device_impl::has(aspect wanted) const {
  namespace abi = sheaf::abi;
  switch (wanted) {
  case aspect::cpu:
    return type() == info::device_type::cpu &&
           !(poses_as_gpu &&
             sheaf::settings::current().cpu_as_gpu == sheaf::settings::posing::only);
  case aspect::gpu: return type() == info::device_type::gpu || poses_as_gpu;
  case aspect::accelerator: return type() == info::device_type::accelerator;
  case aspect::host_debuggable: return owner.id == backend::ext_oneapi_native_cpu;
  case aspect::fp16: return (properties.features & abi::feature_fp16) != 0;
  case aspect::fp64: return (properties.features & abi::feature_fp64) != 0;
  case aspect::atomic64: return (properties.features & abi::feature_atomic64) != 0;
  case aspect::image:
  case aspect::ext_oneapi_bindless_images:
  case aspect::ext_oneapi_bindless_images_1d_usm:
  case aspect::ext_oneapi_bindless_images_2d_usm:
  case aspect::ext_oneapi_bindless_images_sample_1d_usm:
  case aspect::ext_oneapi_bindless_images_sample_2d_usm:
  case aspect::ext_oneapi_bindless_images_gather:
  case aspect::ext_oneapi_bindless_sampled_image_fetch_1d:
  case aspect::ext_oneapi_bindless_sampled_image_fetch_2d:
  case aspect::ext_oneapi_bindless_sampled_image_fetch_3d:
  case aspect::ext_oneapi_bindless_sampled_image_fetch_1d_usm:
  case aspect::ext_oneapi_bindless_sampled_image_fetch_2d_usm:
  case aspect::ext_oneapi_image_array:
  case aspect::ext_oneapi_mipmap:
  case aspect::ext_oneapi_mipmap_anisotropy:
  case aspect::ext_oneapi_mipmap_level_reference:
  case aspect::ext_oneapi_unique_addressing_per_dim:
  case aspect::ext_intel_matrix:
  case aspect::ext_oneapi_ballot_group:
  case aspect::ext_oneapi_fixed_size_group:
  case aspect::ext_oneapi_opportunistic_group:
  case aspect::ext_oneapi_chunk:
  case aspect::ext_oneapi_fragment:
  case aspect::ext_oneapi_tangle_group:
  case aspect::ext_intel_legacy_image:
  case aspect::ext_oneapi_graph:
  case aspect::ext_oneapi_limited_graph:
  case aspect::online_compiler:
  case aspect::online_linker:
  case aspect::queue_profiling:
  case aspect::ext_oneapi_queue_profiling_tag:
  case aspect::ext_oneapi_async_memory_alloc:
  case aspect::usm_device_allocations: return true;
  case aspect::usm_host_allocations: return properties.host_allocations;
  case aspect::usm_atomic_host_allocations: return properties.atomic_host_allocations;
  case aspect::ext_oneapi_bindless_images_shared_usm:
  case aspect::usm_shared_allocations: return properties.shared_allocations;
  case aspect::usm_atomic_shared_allocations: return properties.atomic_shared_allocations;
  case aspect::usm_system_allocations: return properties.shares_host_memory;
  case aspect::ext_oneapi_clock_sub_group:
  case aspect::ext_oneapi_clock_work_group:
  case aspect::ext_oneapi_clock_device:
    return owner.id == backend::ext_oneapi_native_cpu || owner.id == backend::ext_oneapi_cuda;
  // The checker follows only memory that it has allocated itself.
  case aspect::ext_oneapi_virtual_mem: return !core::hooks::checker() && driver.address_space();
  case aspect::ext_intel_device_info_uuid: return properties.uuid.has_value();
  case aspect::ext_intel_free_memory: return properties.tells_free_memory;
  case aspect::ext_intel_memory_clock_rate: return properties.memory_clock_mhz != 0;
  case aspect::ext_intel_memory_bus_width: return properties.memory_bus_bits != 0;
  case aspect::ext_intel_device_id: return properties.device_id != 0;
  case aspect::ext_intel_gpu_eu_count:
  case aspect::ext_intel_gpu_eu_simd_width:
  case aspect::ext_intel_gpu_slices:
  case aspect::ext_intel_gpu_subslices_per_slice:
  case aspect::ext_intel_gpu_eu_count_per_subslice:
  case aspect::ext_intel_gpu_hw_threads_per_eu: return properties.intel_layout.slices != 0;
  case aspect::ext_intel_pci_address: return properties.pci.has_value();
  default: return false;
  }
}

const char *name_of(aspect subject) noexcept {
  switch (subject) {
#define __SYCL_ASPECT(name, id)                                                                    \
  case aspect::name: return #name;
#include <sycl/info/aspects.def>
#undef __SYCL_ASPECT
  }
  return nullptr;
}

} // namespace detail

device::device() : device(select(default_selector_v)) {}

device device::select(const std::function<int(const device &)> &score) {
  detail::device_impl *best = nullptr;
  int best_score = -1;
  for (const platform &each : detail::visible_platforms())
    for (const device &candidate : detail::impl_access::get(each)->devices)
      if (const int points = score(candidate); points > best_score) {
        best = candidate.m_impl;
        best_score = points;
      }
  if (!best)
    detail::fail(errc::runtime, "no device matches the selector. " + detail::explain_devices());
  return detail::handle_of(*best);
}

backend device::get_backend() const noexcept { return m_impl->owner.id; }
platform device::get_platform() const {
  return detail::impl_access::make<platform>(&m_impl->owner);
}
bool device::has(aspect wanted) const { return m_impl->has(wanted); }

std::vector<device> device::get_devices(info::device_type type) {
  std::vector<device> found;
  for (const platform &each : detail::visible_platforms())
    std::ranges::copy(each.get_devices(type), std::back_inserter(found));
  return found;
}

namespace ext::oneapi::experimental::this_thread {
namespace {
thread_local std::optional<device> t_current;
} // namespace

device get_current_device() {
  if (!t_current) t_current.emplace();
  return *t_current;
}
void set_current_device(device chosen) { t_current = chosen; }
} // namespace ext::oneapi::experimental::this_thread

int default_selector_v(const device &candidate) {
  if (candidate.is_gpu()) return 300;
  return candidate.get_backend() == backend::ext_oneapi_native_cpu ? 200 : 100;
}
int cpu_selector_v(const device &candidate) {
  return detail::impl_of(candidate).type() == info::device_type::cpu ? default_selector_v(candidate)
                                                                     : -1;
}
int gpu_selector_v(const device &candidate) {
  return candidate.is_gpu() ? default_selector_v(candidate) : -1;
}
int accelerator_selector_v(const device &candidate) {
  return candidate.is_accelerator() ? default_selector_v(candidate) : -1;
}

} // namespace sycl
