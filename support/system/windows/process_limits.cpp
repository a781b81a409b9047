// A job object is what a cgroup is on Linux.
#include "support/system/process_limits.hpp"

#include "support/rounding.hpp"
#include "support/system/threads.hpp"
#include "support/system/windows/win32.hpp"

#include <algorithm>

#include <psapi.h>

namespace sheaf {
namespace {

/// All zero outside a job.
template <class Limits> Limits limits_of_job(JOBOBJECTINFOCLASS kind) {
  Limits found{};
  return QueryInformationJobObject(nullptr, kind, &found, sizeof found, nullptr) ? found : Limits{};
}

MEMORYSTATUSEX memory_of_machine() {
  MEMORYSTATUSEX found{};
  found.dwLength = sizeof found;
  GlobalMemoryStatusEx(&found);
  return found;
}

} // namespace

unsigned usable_cores() {
  const unsigned cores = process_cores().size();
  const auto rate =
      limits_of_job<JOBOBJECT_CPU_RATE_CONTROL_INFORMATION>(JobObjectCpuRateControlInformation);
  constexpr DWORD capped =
      JOB_OBJECT_CPU_RATE_CONTROL_ENABLE | JOB_OBJECT_CPU_RATE_CONTROL_HARD_CAP;
  if ((rate.ControlFlags & capped) != capped) return cores;
  // The rate is a share of the whole machine, in hundredths of a per cent.
  const std::uint64_t share =
      std::uint64_t{rate.CpuRate} * GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
  return std::clamp<std::uint64_t>(divide_rounding_up(share, 10'000), 1, cores);
}

std::uint64_t usable_memory_bytes() {
  static const std::uint64_t bytes = [] {
    const auto job =
        limits_of_job<JOBOBJECT_EXTENDED_LIMIT_INFORMATION>(JobObjectExtendedLimitInformation);
    const DWORD kinds = job.BasicLimitInformation.LimitFlags;
    std::uint64_t least = memory_of_machine().ullTotalPhys;
    if ((kinds & JOB_OBJECT_LIMIT_JOB_MEMORY) != 0) least = std::min(least, job.JobMemoryLimit);
    if ((kinds & JOB_OBJECT_LIMIT_PROCESS_MEMORY) != 0)
      least = std::min(least, job.ProcessMemoryLimit);
    return least;
  }();
  return bytes;
}

std::uint64_t resident_memory_bytes() {
  PROCESS_MEMORY_COUNTERS counters{};
  GetProcessMemoryInfo(GetCurrentProcess(), &counters, sizeof counters);
  return counters.WorkingSetSize;
}

std::uint64_t available_memory_bytes() {
  const std::uint64_t usable = usable_memory_bytes();
  return std::min(memory_of_machine().ullAvailPhys,
                  usable - std::min(resident_memory_bytes(), usable));
}

} // namespace sheaf
