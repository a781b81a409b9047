// What the test driver's devices report, and hold their callers to.
#pragma once

#include <cstddef>
#include <cstdint>

namespace test_ze::limits {

inline constexpr std::uint32_t group_size = 1024;
inline constexpr std::uint32_t group_count[3] = {0xffffffff, 65535, 65535};
inline constexpr std::uint32_t local_bytes = 64 << 10;
inline constexpr std::uint32_t argument_bytes = 2048;
inline constexpr std::uint64_t allocation_bytes = std::uint64_t{4} << 30;
/// Of the fills' patterns that a list may keep.
inline constexpr std::size_t kept_patterns = 1024;
inline constexpr std::size_t alignment = 2 << 20;
/// SPIR-V 1.2, as the module and as Level Zero write it.
inline constexpr std::uint32_t spirv_header_version = 0x010200, spirv_version = 0x010002;

struct queue_group {
  bool computes;
  std::uint32_t queues;
  std::size_t pattern_bytes;
};
inline constexpr queue_group queue_groups[] = {{true, 2, 16}, {false, 1, 1}};

inline constexpr std::uint64_t tick_nanoseconds = 80;
inline constexpr std::uint32_t timestamp_bits = 36;
inline constexpr std::uint32_t kernel_timestamp_bits = 32;

} // namespace test_ze::limits
