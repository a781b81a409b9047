#include "support/system/topology.hpp"

#include "support/system/linux/system_files.hpp"

#include <algorithm>
#include <cstdlib>

#include <unistd.h>

namespace sheaf {
namespace {

/// Reads a file such as "0-3,8,10-11".
std::vector<unsigned> read_list(const std::string &path) {
  const std::string text = read_start(path);
  std::vector<unsigned> numbers;
  for (const char *next = text.c_str(); *next >= '0' && *next <= '9';) {
    char *end = nullptr;
    const unsigned first = std::strtoul(next, &end, 10);
    const unsigned last = *end == '-' ? std::strtoul(end + 1, &end, 10) : first;
    for (unsigned number = first; number <= last; ++number) numbers.push_back(number);
    next = *end == ',' ? end + 1 : end;
  }
  return numbers;
}

} // namespace

std::vector<core_group> read_groups_of_cores(std::span<const unsigned> cores,
                                             const std::string &system) {
  std::vector<core_group> groups;
  const auto add = [&](unsigned cache_level, const std::string &path) {
    core_group next{cache_level, read_list(path)};
    if (!next.members.empty()) groups.push_back(std::move(next));
  };
  for (const unsigned node : read_list(system + "/node/online"))
    add(0, system + "/node/node" + std::to_string(node) + "/cpulist");

  for (const unsigned core : cores) {
    const std::string caches = system + "/cpu/cpu" + std::to_string(core) + "/cache/index";
    for (int index = 0;; ++index) {
      const std::string folder = caches + std::to_string(index);
      const std::vector<unsigned> level = read_list(folder + "/level");
      if (level.empty()) break;
      if (level[0] >= 1 && level[0] <= 4 &&
          !read_start(folder + "/type").starts_with("Instruction"))
        add(level[0], folder + "/shared_cpu_list");
    }
  }
  return groups;
}

std::vector<core_group> groups_of_cores(std::span<const unsigned> cores) {
  return read_groups_of_cores(cores, "/sys/devices/system");
}

std::uint32_t core_clock_mhz() {
  if (const auto khz =
          positive_number(read_start("/sys/devices/system/cpu/cpu0/cpufreq/cpuinfo_max_freq")))
    return khz / 1000;
  const std::string info = read_start("/proc/cpuinfo");
  const std::size_t colon = info.find(':', info.find("cpu MHz"));
  return colon == std::string::npos ? 0 : positive_number(info.substr(colon + 1));
}

std::uint64_t largest_cache_bytes() {
  return std::max({sysconf(_SC_LEVEL3_CACHE_SIZE), sysconf(_SC_LEVEL2_CACHE_SIZE), 0L});
}

} // namespace sheaf
