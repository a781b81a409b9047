#include "support/system/topology.hpp"

#include "support/system/windows/processors.hpp"

#include <algorithm>

namespace sheaf {

std::vector<core_group> groups_of_cores(std::span<const unsigned>) {
  std::vector<core_group> groups;
  const auto add = [&](unsigned cache_level, const GROUP_AFFINITY &cores) {
    if (cores.Mask == 0) return;
    groups.push_back({cache_level, {}});
    append_cores(groups.back().members, cores.Group, cores.Mask);
  };
  for_each_relation(RelationNumaNode, [&](const auto &each) { add(0, each.NumaNode.GroupMask); });
  for_each_relation(RelationCache, [&](const auto &each) {
    const CACHE_RELATIONSHIP &cache = each.Cache;
    if (cache.Level >= 1 && cache.Level <= 4 &&
        (cache.Type == CacheData || cache.Type == CacheUnified))
      add(cache.Level, cache.GroupMask);
  });
  return groups;
}

std::uint32_t core_clock_mhz() {
  DWORD mhz = 0, size = sizeof mhz;
  RegGetValueW(HKEY_LOCAL_MACHINE, LR"(HARDWARE\DESCRIPTION\System\CentralProcessor\0)", L"~MHz",
               RRF_RT_REG_DWORD, nullptr, &mhz, &size);
  return mhz;
}

std::uint64_t largest_cache_bytes() {
  DWORD largest = 0;
  for_each_relation(RelationCache,
                    [&](const auto &each) { largest = std::max(largest, each.Cache.CacheSize); });
  return largest;
}

} // namespace sheaf
