#include <sycl/sycl.hpp>

int main() {
  namespace intel = sycl::ext::intel::info::device;
  using namespace sycl::ext::oneapi::experimental;
  const sycl::device gpu;
  std::cout << std::hex << "pvc " << gpu.ext_oneapi_architecture_is(architecture::intel_gpu_pvc)
            << ", unknown " << gpu.ext_oneapi_architecture_is(architecture::unknown) << ", intel "
            << gpu.ext_oneapi_architecture_is(arch_category::intel_gpu);
  if (gpu.has(sycl::aspect::ext_intel_device_id))
    std::cout << ", id " << gpu.get_info<intel::device_id>();
  if (gpu.has(sycl::aspect::ext_intel_pci_address))
    std::cout << ", at " << gpu.get_info<intel::pci_address>();
  std::cout << ".\n";
}
