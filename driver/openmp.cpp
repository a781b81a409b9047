#include "driver/openmp.hpp"

namespace sheaf::driver {

namespace fs = std::filesystem;

std::optional<openmp_library> find_other_openmp() {
  const fs::path own = fs::path(SHEAF_LLVM_BIN).parent_path();
  std::error_code unreadable;
  if (fs::exists(own / "lib" / "libomp.so", unreadable)) return std::nullopt;

  for (const fs::path &llvm : fs::directory_iterator(own.parent_path(), unreadable)) {
    const fs::path folder = llvm / "lib";
    if (!llvm.filename().string().starts_with("llvm-") ||
        !fs::exists(folder / "libomp.so", unreadable))
      continue;
    for (const fs::path &version : fs::directory_iterator(folder / "clang", unreadable))
      if (const fs::path header = version / "include" / "omp.h"; fs::exists(header, unreadable))
        return openmp_library{header, folder};
  }
  return std::nullopt;
}

} // namespace sheaf::driver
