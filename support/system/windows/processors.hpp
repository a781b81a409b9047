// Windows puts cores in groups of up to 64, and a thread's affinity lies in one group. A core's
// number here is 64 times its group's, plus its place in the group.
#pragma once

#include "support/system/windows/win32.hpp"

#include <vector>

namespace sheaf {

inline constexpr unsigned cores_per_group = 64;

inline void append_cores(std::vector<unsigned> &cores, WORD group, KAFFINITY mask) {
  for (unsigned bit = 0; bit < cores_per_group; ++bit)
    if ((mask >> bit & 1) != 0) cores.push_back(group * cores_per_group + bit);
}

/// Visits each SYSTEM_LOGICAL_PROCESSOR_INFORMATION_EX of that kind.
template <class Visit> void for_each_relation(LOGICAL_PROCESSOR_RELATIONSHIP kind, Visit visit) {
  DWORD bytes = 0;
  GetLogicalProcessorInformationEx(kind, nullptr, &bytes);
  std::vector<std::byte> records(bytes);
  const auto record_at = [&](std::size_t offset) {
    return reinterpret_cast<SYSTEM_LOGICAL_PROCESSOR_INFORMATION_EX *>(records.data() + offset);
  };
  if (!GetLogicalProcessorInformationEx(kind, record_at(0), &bytes)) return;
  for (std::size_t offset = 0; offset < bytes; offset += record_at(offset)->Size)
    visit(*record_at(offset));
}

} // namespace sheaf
