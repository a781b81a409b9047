#include "runtime/api/backends.hpp"

namespace sycl::detail {

std::span<const backend_entry> built_backends() {
  static constexpr backend_entry all[] = {
      {backend::ext_oneapi_cuda, sheaf::backend::discover_cuda},
      {backend::ext_oneapi_native_cpu, sheaf::backend::discover_cpu}};
  return all;
}

} // namespace sycl::detail
