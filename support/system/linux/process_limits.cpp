#include "support/system/process_limits.hpp"

#include "support/system/linux/system_files.hpp"
#include "support/system/threads.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <string_view>

#include <fcntl.h>
#include <unistd.h>

namespace sheaf {
namespace {

template <class T> void tighten(std::optional<T> &limit, std::uint64_t value) {
  if (value != 0 && (!limit || value < *limit)) limit = static_cast<T>(value);
}

std::uint64_t cores_for(std::uint64_t quota, std::uint64_t period) {
  return period == 0 ? 0 : (quota + period - 1) / period;
}

/// Inside a container the path may not exist below the mount, but the mount itself does.
template <class Visit>
void for_each_ancestor(const std::string &mount, std::string_view path, const Visit &visit) {
  if (path == "/") path = {};
  for (;; path = path.substr(0, path.rfind('/'))) {
    visit(mount + std::string(path) + "/");
    if (path.find('/') == std::string_view::npos) return;
  }
}

/// A figure of /proc/meminfo or /proc/self/status, which count in KiB.
std::optional<std::uint64_t> bytes_in(const char *path, std::string_view label) {
  const std::string text = read_start(path);
  const std::size_t found = text.find(label);
  if (found == std::string::npos) return std::nullopt;
  return positive_number(text.substr(found + label.size())) * 1024;
}

} // namespace

std::uint64_t positive_number(const std::string &text) {
  return std::max(std::strtoll(text.c_str(), nullptr, 10), 0LL);
}

std::string read_start(const std::string &path) {
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) return {};
  std::array<char, 4096> text;
  const ssize_t length = ::read(file, text.data(), text.size());
  close(file);
  return {text.data(), static_cast<std::size_t>(std::max<ssize_t>(length, 0))};
}

cgroup_limits cgroup_limits::read(const std::string &membership, const std::string &mount) {
  cgroup_limits limits;
  // Each line is "hierarchy:controllers:path", with no controllers in version 2.
  for (std::string_view rest = membership; !rest.empty();) {
    const std::string_view line = rest.substr(0, rest.find('\n'));
    rest.remove_prefix(std::min(line.size() + 1, rest.size()));
    const std::size_t first = line.find(':');
    const std::size_t second = line.find(':', first + 1);
    if (second == std::string_view::npos) continue;
    const std::string controllers =
        "," + std::string(line.substr(first + 1, second - first - 1)) + ",";
    const std::string_view path = line.substr(second + 1);

    if (controllers == ",,")
      for_each_ancestor(mount, path, [&](const std::string &folder) {
        const std::string cpu = read_start(folder + "cpu.max");
        tighten(limits.cores,
                cores_for(positive_number(cpu), positive_number(cpu.substr(cpu.find(' ') + 1))));
        tighten(limits.memory_bytes, positive_number(read_start(folder + "memory.max")));
      });
    if (controllers.find(",cpu,") != std::string::npos)
      for_each_ancestor(mount + "/cpu", path, [&](const std::string &folder) {
        tighten(limits.cores, cores_for(positive_number(read_start(folder + "cpu.cfs_quota_us")),
                                        positive_number(read_start(folder + "cpu.cfs_period_us"))));
      });
    if (controllers.find(",memory,") != std::string::npos)
      for_each_ancestor(mount + "/memory", path, [&](const std::string &folder) {
        tighten(limits.memory_bytes, positive_number(read_start(folder + "memory.limit_in_bytes")));
      });
  }
  return limits;
}

const cgroup_limits &cgroup_limits::current() {
  static const cgroup_limits limits = read(read_start("/proc/self/cgroup"), "/sys/fs/cgroup");
  return limits;
}

unsigned usable_cores() {
  const unsigned cores = process_cores().size();
  return std::min(cores, cgroup_limits::current().cores.value_or(cores));
}

std::uint64_t usable_memory_bytes() {
  static const std::uint64_t bytes =
      std::min<std::uint64_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE),
                              cgroup_limits::current().memory_bytes.value_or(UINT64_MAX));
  return bytes;
}

std::uint64_t resident_memory_bytes() {
  return bytes_in("/proc/self/status", "RssAnon:").value_or(0);
}

std::uint64_t available_memory_bytes() {
  const std::uint64_t usable = usable_memory_bytes();
  const std::uint64_t own = std::min(resident_memory_bytes(), usable);
  return std::min(bytes_in("/proc/meminfo", "MemAvailable:").value_or(usable), usable - own);
}

} // namespace sheaf
