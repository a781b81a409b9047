#include "support/processor/identity.hpp"

#include <sheaf/abi/aarch64_level.hpp>

namespace sheaf {
namespace {

struct implementer {
  unsigned code;
  const char *name;
  std::uint32_t pci_id;
};

constexpr implementer implementers[] = {{0x41, "Arm", 0x13b5},       {0x46, "Fujitsu", 0x10cf},
                                        {0x48, "HiSilicon", 0x19e5}, {0x4e, "NVIDIA", 0x10de},
                                        {0x51, "Qualcomm", 0x5143},  {0x61, "Apple", 0x106b},
                                        {0xc0, "Ampere", 0x1def}};

} // namespace

processor_identity identify_processor() {
  processor_identity found{"AArch64 processor"};
  // The register is the kernel's, which answers for it if it says so.
  if ((getauxval(AT_HWCAP) & HWCAP_CPUID) == 0) return found;
  std::uint64_t main_id = 0;
  asm("mrs %0, midr_el1" : "=r"(main_id));
  found.model = main_id >> 4 & 0xfff;
  for (const implementer &each : implementers)
    if (each.code == (main_id >> 24 & 0xff))
      return {each.name + (' ' + found.name), each.name, each.pci_id, found.model};
  return found;
}

unsigned vector_bytes_at(unsigned level) { return level == 4 ? 32 : 16; }

} // namespace sheaf
