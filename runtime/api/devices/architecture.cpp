// sycl_ext_oneapi_device_architecture.
#include "runtime/api/objects.hpp"
#include "support/processor/instructions.hpp"

namespace sycl {
namespace {

namespace experimental = ext::oneapi::experimental;
using experimental::arch_category;
using experimental::architecture;
using sheaf::backend::device_type;

architecture nvidia_architecture(unsigned capability) {
  switch (capability) {
#define SHEAF_CASE(number)                                                                         \
  case number: return architecture::nvidia_gpu_sm_##number;
    SHEAF_NVIDIA_GPUS(SHEAF_CASE)
#undef SHEAF_CASE
  default: return architecture::unknown;
  }
}

/// The lowest 14 bits only tell one model's steppings apart.
architecture intel_architecture(std::uint32_t ip_version) {
  switch (ip_version >> 14) {
#define SHEAF_CASE(name, major, minor, revision)                                                   \
  case (major) << 8 | (minor): return architecture::intel_gpu_##name;
    SHEAF_INTEL_GPUS(SHEAF_CASE)
#undef SHEAF_CASE
  default: return architecture::unknown;
  }
}

} // namespace

template <>
SHEAF_EXPORT architecture device::get_info<experimental::info::device::architecture>() const {
  const sheaf::backend::device_properties &is = m_impl->properties;
  // The extension names no Arm processor.
  if (is.type == device_type::cpu)
    return sheaf::is_x86_64 ? architecture::x86_64 : architecture::unknown;
  if (is.cuda_architecture != 0) return nvidia_architecture(is.cuda_architecture);
  return intel_architecture(is.intel_ip_version);
}

bool device::ext_oneapi_architecture_is(architecture wanted) const {
  return get_info<experimental::info::device::architecture>() == wanted;
}

// The vendor decides, so that a GPU that is newer than the enumeration still has its category.
bool device::ext_oneapi_architecture_is(arch_category wanted) const {
  const sheaf::backend::device_properties &is = m_impl->properties;
  if (is.type != device_type::gpu) return false;
  switch (wanted) {
  case arch_category::intel_gpu: return is.vendor_id == 0x8086;
  case arch_category::nvidia_gpu: return is.vendor_id == 0x10de;
  case arch_category::amd_gpu: return is.vendor_id == 0x1002;
  }
  return false;
}

} // namespace sycl
