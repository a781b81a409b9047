#pragma once

#include "support/system/file.hpp"

#include <sys/stat.h>

namespace sheaf {

/// All zero on failure.
inline struct stat status_of(const file &subject) {
  struct stat status{};
  fstat(subject.number(), &status);
  return status;
}

inline file_facts facts_in(const struct stat &status) {
  return {static_cast<std::uint64_t>(status.st_size),
          decltype(file_facts::changed)(std::chrono::seconds(status.st_mtim.tv_sec) +
                                        std::chrono::nanoseconds(status.st_mtim.tv_nsec))};
}

} // namespace sheaf
