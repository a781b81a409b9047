#include "runtime/api/devices/backends.hpp"

namespace sycl::detail {

std::span<const backend_entry> built_backends() {
  static constexpr backend_entry all[] = {
#ifdef SHEAF_WITH_CUDA
      {backend::ext_oneapi_cuda, sheaf::backend::discover_cuda},
#endif
#ifdef SHEAF_WITH_LEVEL_ZERO
      // Before OpenCL, which lists the same GPUs: of equal devices, a selector takes the first.
      {backend::ext_oneapi_level_zero, sheaf::backend::discover_level_zero},
#endif
      {backend::ext_oneapi_native_cpu, sheaf::backend::discover_cpu},
#ifdef SHEAF_WITH_OPENCL
      {backend::opencl, sheaf::backend::discover_opencl,
       sheaf::backend::explain_silent_opencl_drivers},
#endif
  };
  return all;
}

} // namespace sycl::detail
