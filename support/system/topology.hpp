// What the system knows about the cores.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace sheaf {

/// The cores that share a node or a cache for data.
struct core_group {
  /// From 1 to 4, or zero for a NUMA node.
  unsigned cache_level;
  /// Ascending, and not empty.
  std::vector<unsigned> members;
};

/// At least the groups that hold any of `cores`. This may read several files for each core.
std::vector<core_group> groups_of_cores(std::span<const unsigned> cores);

/// These two are zero if the system cannot tell.
std::uint32_t core_clock_mhz();
std::uint64_t largest_cache_bytes();

} // namespace sheaf
