// Debian allows one version of LLVM's OpenMP library at a time, and it is often not clang 22's.
// Its interface is stable, so -fopenmp takes whichever is installed.
#pragma once

#include <filesystem>
#include <optional>

namespace sheaf::driver {

struct openmp_library {
  std::filesystem::path header;
  std::filesystem::path folder;
};

/// Empty if clang has its own, or if there is none.
std::optional<openmp_library> find_other_openmp();

} // namespace sheaf::driver
