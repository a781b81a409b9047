#include "support/processor/identity.hpp"

#include <array>

#include <cpuid.h>

namespace sheaf {
namespace {

/// Numbered as in /proc/cpuinfo.
std::uint32_t family_and_model() {
  unsigned signature = 0, unused[3];
  __cpuid(1, signature, unused[0], unused[1], unused[2]);
  const auto bits = [&](unsigned first, unsigned count) {
    return signature >> first & ((1U << count) - 1);
  };
  return (bits(8, 4) + bits(20, 8)) << 8 | bits(16, 4) << 4 | bits(4, 4);
}

std::string brand_string() {
  constexpr unsigned first_leaf = 0x80000002;
  std::array<unsigned, 13> words{};
  for (unsigned leaf = 0; leaf < 3; ++leaf) {
    unsigned *const out = &words[4 * leaf];
    __cpuid(first_leaf + leaf, out[0], out[1], out[2], out[3]);
  }
  std::string brand = reinterpret_cast<const char *>(words.data());
  brand.erase(brand.find_last_not_of(' ') + 1);
  brand.erase(0, brand.find_first_not_of(' '));
  return brand.empty() ? "x86-64 processor" : brand;
}

} // namespace

processor_identity identify_processor() {
  __builtin_cpu_init();
  if (__builtin_cpu_is("intel"))
    return {brand_string(), "Intel(R) Corporation", 0x8086, family_and_model()};
  if (__builtin_cpu_is("amd"))
    return {brand_string(), "Advanced Micro Devices, Inc.", 0x1022, family_and_model()};
  return {.name = brand_string(), .model = family_and_model()};
}

unsigned vector_bytes_at(unsigned level) { return level == 4 ? 64 : level == 3 ? 32 : 16; }

} // namespace sheaf
