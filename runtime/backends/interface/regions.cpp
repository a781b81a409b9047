#include "runtime/backends/interface/regions.hpp"

#include "support/process_wide.hpp"

#include <map>
#include <mutex>
#include <shared_mutex>

namespace sheaf::backend {
namespace {

struct registry : process_wide<registry> {
  std::shared_mutex mutex;
  /// From each region's start to its end. No two overlap.
  std::map<std::uintptr_t, std::uintptr_t, std::greater<>> regions;
};

} // namespace

known_region::known_region(const void *first, std::size_t bytes)
    : m_first(reinterpret_cast<std::uintptr_t>(first)) {
  registry &all = registry::get();
  const std::lock_guard lock(all.mutex);
  const auto below = all.regions.upper_bound(m_first + bytes);
  m_overlaps_another = below != all.regions.end() && below->second > m_first;
  if (!m_overlaps_another) all.regions.emplace_hint(below, m_first, m_first + bytes);
}

known_region::~known_region() {
  registry &all = registry::get();
  const std::lock_guard lock(all.mutex);
  if (!m_overlaps_another) all.regions.erase(m_first);
}

bool find_reaches(std::span<const std::uint64_t> pointers, reach *found) noexcept {
  registry &all = registry::get();
  const std::shared_lock lock(all.mutex, std::try_to_lock);
  if (!lock) return false;
  for (const std::uint64_t pointer : pointers) {
    reach &result = *found++;
    const auto region = all.regions.lower_bound(pointer);
    if (region != all.regions.end() && pointer < region->second)
      result = {region->first, region->second};
  }
  return true;
}

} // namespace sheaf::backend
