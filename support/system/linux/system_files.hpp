// Reading /proc and /sys. Tests give these functions trees of their own.
#pragma once

#include "support/system/topology.hpp"

#include <cstdint>
#include <optional>
#include <string>

namespace sheaf {

/// The start of a file, or nothing. Avoids iostreams, which would slow every program's start.
std::string read_start(const std::string &path);

/// The number that `text` starts with. Zero for "max", "-1" or no text.
std::uint64_t positive_number(const std::string &text);

struct cgroup_limits {
  /// The CPU quota, rounded up.
  std::optional<unsigned> cores;
  std::optional<std::uint64_t> memory_bytes;

  /// The tightest limits on the process's cgroups and their ancestors, in version 1 or 2.
  /// `membership` is the text of /proc/self/cgroup, and `mount` is /sys/fs/cgroup.
  static cgroup_limits read(const std::string &membership, const std::string &mount);
  static const cgroup_limits &current();
};

/// `system` is /sys/devices/system.
std::vector<core_group> read_groups_of_cores(std::span<const unsigned> cores,
                                             const std::string &system);

} // namespace sheaf
