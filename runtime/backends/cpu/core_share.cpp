#include "runtime/backends/cpu/core_share.hpp"

#include "support/rounding.hpp"

#include <algorithm>

namespace sheaf::backend::cpu {

core_share::core_share(std::span<const unsigned> numbers, unsigned units,
                       const std::vector<core_group> &groups)
    : m_units(units) {
  for (const unsigned number : numbers) {
    core next{{-1, -1, -1, -1, -1}, number};
    for (const auto &[cache_level, members] : groups)
      if (std::ranges::binary_search(members, number))
        next.groups[cache_level == 0 ? static_cast<int>(affinity_domain::numa)
                                     : static_cast<int>(affinity_domain::l1_cache) + 1 -
                                           cache_level] = members[0];
    m_cores.push_back(next);
  }
  std::ranges::sort(m_cores);
}

std::vector<unsigned> core_share::numbers() const {
  std::vector<unsigned> found(m_cores.size());
  std::ranges::transform(m_cores, found.begin(), &core::number);
  return found;
}

std::vector<core_share> core_share::split(std::span<const std::uint32_t> counts) const {
  const std::size_t cores = m_cores.size();
  std::vector<core_share> parts;
  std::size_t taken = 0;
  for (const std::uint32_t count : counts) {
    const std::size_t first = taken * cores / m_units;
    taken += count;
    // Parts overlap only where there are more units than cores.
    const std::size_t last =
        m_units > cores ? divide_rounding_up(taken * cores, m_units) : taken * cores / m_units;
    parts.push_back({std::span(m_cores).subspan(first, last - first), count});
  }
  return parts;
}

std::vector<core_share> core_share::split(affinity_domain domain) const {
  const auto group_of = [&](const core &each) { return each.groups[static_cast<int>(domain)]; };
  // A cache may span nodes, and its cores are then not neighbours.
  std::vector<core> cores = m_cores;
  std::ranges::sort(cores, {}, [&](const core &each) { return std::pair(group_of(each), each); });

  std::vector<core_share> parts;
  for (std::size_t first = 0, last = 0; first < cores.size(); first = last) {
    while (last < cores.size() && group_of(cores[last]) == group_of(cores[first])) ++last;
    const unsigned units = last * m_units / cores.size() - first * m_units / cores.size();
    if (units != 0) parts.push_back({std::span(cores).subspan(first, last - first), units});
  }
  return parts;
}

} // namespace sheaf::backend::cpu
