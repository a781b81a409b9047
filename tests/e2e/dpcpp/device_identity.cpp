// What libraries ask to learn which device they have.
#include "check.hpp"

#include <regex>

namespace ext = sycl::ext::oneapi::experimental;
namespace intel = sycl::ext::intel::info::device;
using ext::arch_category;
using ext::architecture;
using sycl::aspect;

static_assert(architecture::intel_gpu_dg2_g10 == architecture::intel_gpu_12_55_8 &&
              architecture::intel_gpu_dg1 < architecture::intel_gpu_pvc &&
              architecture::nvidia_gpu_sm_90 < architecture::nvidia_gpu_sm_90a &&
              architecture::amd_gpu_gfx90a < architecture::amd_gpu_gfx1010);
static_assert(static_cast<std::uint64_t>(architecture::intel_gpu_pvc) == 0x30f000700 &&
              static_cast<std::uint64_t>(architecture::nvidia_gpu_sm_86) == 0x100000000008600);

namespace {

std::string name_of(aspect subject) {
  switch (subject) {
#define __SYCL_ASPECT(name, id)                                                                    \
  case aspect::name: return #name;
#define __SYCL_ASPECT_DEPRECATED(name, id, message) __SYCL_ASPECT(name, id)
#include <sycl/info/aspects.def>
#include <sycl/info/aspects_deprecated.def>
#undef __SYCL_ASPECT_DEPRECATED
#undef __SYCL_ASPECT
  }
  return "";
}

void lists_aspects(const sycl::device &device) {
  CHECK_EQ(name_of(aspect::fp64), "fp64");
  // The runtime counts up through the ids, and a kernel's descriptor has a bit for each of the
  // first
  // 64. The others only say that a query has an answer.
  std::vector<aspect> present;
  int count = 0;
#define __SYCL_ASPECT(name, id)                                                                    \
  CHECK_EQ(count++, id);                                                                           \
  if (device.has(aspect::name)) present.push_back(aspect::name);
#include <sycl/info/aspects.def>
#undef __SYCL_ASPECT
  for (int id = 64; id < count; ++id)
    CHECK(name_of(static_cast<aspect>(id)).rfind("ext_intel_gpu_", 0) == 0);
  CHECK(present == device.get_info<sycl::info::device::aspects>());
}

void tells_architecture(const sycl::device &device) {
  const architecture own = device.get_info<ext::info::device::architecture>();
  const bool is_cuda = device.get_backend() == sycl::backend::ext_oneapi_cuda;
  CHECK(device.ext_oneapi_architecture_is(own));
  CHECK(!device.ext_oneapi_architecture_is(architecture::amd_gpu_gfx700));
#ifdef __x86_64__
  CHECK_EQ(own == architecture::x86_64, device.is_cpu());
#else
  CHECK(!device.is_cpu() || own == architecture::unknown);
#endif
  CHECK_EQ(device.ext_oneapi_architecture_is(arch_category::nvidia_gpu), is_cuda);
  CHECK_EQ(device.ext_oneapi_architecture_is(arch_category::intel_gpu),
           !device.is_cpu() && device.get_info<sycl::info::device::vendor>().find("Intel") == 0);
  if (!is_cuda) return;

  const std::string version = device.get_info<sycl::info::device::version>();
  for (const auto &[text, named] : {std::pair("7.5", architecture::nvidia_gpu_sm_75),
                                    std::pair("8.0", architecture::nvidia_gpu_sm_80),
                                    std::pair("8.6", architecture::nvidia_gpu_sm_86),
                                    std::pair("8.9", architecture::nvidia_gpu_sm_89),
                                    std::pair("9.0", architecture::nvidia_gpu_sm_90)})
    CHECK_EQ(own == named, version == text);
}

void tells_place_on_bus(const sycl::device &device) {
  if (device.has(aspect::ext_intel_device_id))
    CHECK(device.get_info<intel::device_id>() - 1 < 0xffff);
  else
    CHECK_THROWS(sycl::errc::feature_not_supported, "ext_intel_device_id",
                 device.get_info<intel::device_id>());

  if (device.has(aspect::ext_intel_pci_address) ||
      device.get_backend() == sycl::backend::ext_oneapi_cuda)
    CHECK(std::regex_match(device.get_info<intel::pci_address>().c_str(),
                           std::regex(".{4,}:..:..\\.[0-7]")));
  else
    CHECK_THROWS(sycl::errc::feature_not_supported, "ext_intel_pci_address",
                 device.get_info<intel::pci_address>());
}

} // namespace

int main() {
  const sycl::device device;
  lists_aspects(device);
  tells_architecture(device);
  tells_place_on_bus(device);
  CHECK_EQ(device.get_info<sycl::info::device::reference_count>(), 1);
}
