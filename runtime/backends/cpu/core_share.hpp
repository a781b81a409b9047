// The cores that a device may use, and how they divide among sub-devices.
#pragma once

#include "runtime/backends/interface/partition.hpp"
#include "support/system/topology.hpp"

#include <array>
#include <span>

namespace sheaf::backend::cpu {

/// A share's compute units are spread evenly over its cores. The two counts differ under a cgroup's
/// quota or SHEAF_CPU_THREADS.
class core_share {
public:
  core_share(std::span<const unsigned> numbers, unsigned units,
             const std::vector<core_group> &groups);

  unsigned units() const { return m_units; }
  /// Cores that share a node or a cache are neighbours.
  std::vector<unsigned> numbers() const;

  /// The counts add up to `units()` at most.
  std::vector<core_share> split(std::span<const std::uint32_t> counts) const;
  /// Leaves out the cores that are too few for a compute unit.
  std::vector<core_share> split(affinity_domain domain) const;

private:
  struct core {
    /// By affinity domain: the lowest core that shares the domain with this core, or -1 if unknown.
    std::array<int, 5> groups;
    unsigned number;

    auto operator<=>(const core &) const = default;
  };

  core_share(std::span<const core> cores, unsigned units)
      : m_cores(cores.begin(), cores.end()), m_units(units) {}

  std::vector<core> m_cores;
  unsigned m_units;
};

} // namespace sheaf::backend::cpu
