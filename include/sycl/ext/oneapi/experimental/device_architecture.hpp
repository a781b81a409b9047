// From sycl_ext_oneapi_device_architecture, what host code asks of a device. Kernels cannot ask, so
// the feature macro is not defined.
#pragma once

#include <sycl/detail/gpu_models.hpp>
#include <sycl/detail/library.hpp>

#include <cstdint>

namespace sycl::ext::oneapi::experimental {

enum class arch_category { intel_gpu, nvidia_gpu, amd_gpu };

/// The values are DPC++'s. The top byte is the family, and within a family they ascend.
enum class architecture : std::uint64_t {
#define SHEAF_INTEL_GPU(name, major, minor, revision)                                              \
  intel_gpu_##name = (major##ULL << 22 | (minor) << 14 | (revision)) << 8,                         \
  intel_gpu_##major##_##minor##_##revision = intel_gpu_##name,
#define SHEAF_NVIDIA_GPU(number) nvidia_gpu_sm_##number = 1ULL << 56 | 0x##number << 8,
#define SHEAF_AMD_GPU(number) amd_gpu_gfx##number = 2ULL << 56 | 0x##number << 8,
  // clang-format off
  SHEAF_INTEL_GPUS(SHEAF_INTEL_GPU)
  SHEAF_NVIDIA_GPUS(SHEAF_NVIDIA_GPU)
  SHEAF_AMD_GPUS(SHEAF_AMD_GPU)
#undef SHEAF_INTEL_GPU
#undef SHEAF_NVIDIA_GPU
#undef SHEAF_AMD_GPU
  // clang-format on
  nvidia_gpu_sm_90a = nvidia_gpu_sm_90 | 0xa0,

  intel_gpu_bxt = intel_gpu_apl,
  intel_gpu_icl = intel_gpu_icllp,
  intel_gpu_jsl = intel_gpu_ehl,
  intel_gpu_tgl = intel_gpu_tgllp,
  intel_gpu_rpl_s = intel_gpu_adl_s,
  intel_gpu_dg2_g10 = intel_gpu_acm_g10,
  intel_gpu_dg2_g11 = intel_gpu_acm_g11,
  intel_gpu_dg2_g12 = intel_gpu_acm_g12,
  intel_gpu_mtl_s = intel_gpu_mtl_u,
  intel_gpu_arl_u = intel_gpu_mtl_u,
  intel_gpu_arl_s = intel_gpu_mtl_u,

  x86_64 = 3ULL << 56,
  intel_cpu_spr = x86_64 | 0x800,
  intel_cpu_gnr = x86_64 | 0x900,
  intel_cpu_dmr = x86_64 | 0x1000,

  unknown = 0x99ULL << 56
};

namespace info::device {
struct SHEAF_EXPORT architecture {
  using return_type = experimental::architecture;
};
} // namespace info::device

} // namespace sycl::ext::oneapi::experimental
