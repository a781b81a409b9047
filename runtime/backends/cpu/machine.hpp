// What this machine is, and how much of it this process may use.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace sheaf::backend::cpu {

/// The start of a file, or nothing. Avoids iostreams, which would slow every program's start.
std::string read_start(const std::string &path);

struct machine {
  std::string name;
  std::string vendor;
  std::uint32_t vendor_id = 0;
  /// The x86-64 level, 1 to 4.
  unsigned level = 1;
  /// From the affinity mask and the cgroup's quota.
  unsigned usable_cores = 1;
  std::uint32_t clock_mhz = 0;
  std::uint64_t memory_bytes = 0;
  std::uint64_t cache_bytes = 0;

  static machine inspect();
  /// What the system could hand out now without swapping.
  static std::uint64_t available_memory_bytes();
};

struct cgroup_limits {
  /// The CPU quota, rounded up.
  std::optional<unsigned> cores;
  std::optional<std::uint64_t> memory_bytes;

  /// The tightest limits on the process's cgroups and their ancestors, in version 1 or 2.
  /// `membership` is the text of /proc/self/cgroup, and `mount` is /sys/fs/cgroup.
  static cgroup_limits read(const std::string &membership, const std::string &mount);
};

} // namespace sheaf::backend::cpu
