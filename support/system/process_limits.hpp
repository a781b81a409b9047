// How much of the machine this process may use.
#pragma once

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

/// The machine's physical memory, or the container's limit if that is less.
std::uint64_t usable_memory_bytes();
/// How much of the usable memory the process could still touch without swapping.
std::uint64_t available_memory_bytes();
/// What the process has touched, leaving out mapped files.
std::uint64_t resident_memory_bytes();

} // namespace sheaf
