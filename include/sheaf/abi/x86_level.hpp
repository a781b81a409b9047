// The x86-64 psABI's levels. The compiler makes code for a level and the runtime chooses among that
// code, so both ask here what a processor has.
#pragma once

#include <cstdint>

#include <cpuid.h>

namespace sheaf::abi {

/// The words of CPUID that tell the levels apart.
struct x86_features {
  /// ECX of leaf 1.
  std::uint32_t basic = 0;
  /// EBX of leaf 7.
  std::uint32_t structured = 0;
  /// ECX of leaf 0x80000001.
  std::uint32_t extended = 0;
  /// XCR0: the registers that the operating system saves.
  std::uint32_t saved_state = 0;
};

/// From 1 to 4. A virtual machine may hide any one feature, so none is taken to imply another.
constexpr unsigned x86_level_of(const x86_features &has) {
  constexpr std::uint32_t avx_state = 0x06, avx512_state = 0xe0;
  constexpr x86_features added_by_next_level[] = {
      {bit_SSE3 | bit_SSSE3 | bit_CMPXCHG16B | bit_SSE4_1 | bit_SSE4_2 | bit_POPCNT, 0, bit_LAHF_LM,
       0},
      {bit_FMA | bit_MOVBE | bit_XSAVE | bit_OSXSAVE | bit_AVX | bit_F16C,
       bit_BMI | bit_AVX2 | bit_BMI2, bit_LZCNT, avx_state},
      {0, bit_AVX512F | bit_AVX512DQ | bit_AVX512CD | bit_AVX512BW | bit_AVX512VL, 0,
       avx512_state}};
  unsigned level = 1;
  for (const x86_features &needs : added_by_next_level) {
    if (((needs.basic & ~has.basic) | (needs.structured & ~has.structured) |
         (needs.extended & ~has.extended) | (needs.saved_state & ~has.saved_state)) != 0)
      break;
    ++level;
  }
  return level;
}

inline unsigned host_x86_level() {
  x86_features has;
  std::uint32_t unused = 0;
  __get_cpuid(1, &unused, &unused, &has.basic, &unused);
  __get_cpuid_count(7, 0, &unused, &has.structured, &unused, &unused);
  __get_cpuid(0x80000001, &unused, &unused, &has.extended, &unused);
  if ((has.basic & bit_OSXSAVE) != 0)
    asm volatile("xgetbv" : "=a"(has.saved_state), "=d"(unused) : "c"(0));
  return x86_level_of(has);
}

} // namespace sheaf::abi
