#include "driver/math_flags.hpp"

namespace sheaf::driver {

namespace fs = std::filesystem;

void math_flags::observe_library(std::string_view name) {
  if (name.starts_with(":lib")) name.remove_prefix(4);
  may_need_stand_in |= name.starts_with("mkl_") || name.starts_with("onemath") ||
                       name.starts_with("onemkl") || name == "OpenCL" || name == "tbb" ||
                       name == "iomp5";
}

arguments math_flags::linker_arguments(const fs::path &libraries) const {
  arguments words;
  if (links_library)
    words = {"--push-state", "--as-needed", libraries / "libsheaf-math.so", "--pop-state"};
  if (is_sequential)
    words.insert(words.end(), {"--defsym=sheaf_mkl_sequential=1",
                               "--export-dynamic-symbol=sheaf_mkl_sequential"});
  // The stand-ins come last, so that they hide no real library. The linker would search
  // /usr/local/lib only after them.
  if (may_need_stand_in)
    for (const fs::path &folder : {fs::path("/usr/local/lib"), libraries / "sheaf" / "mkl" / "lib",
                                   libraries / "sheaf" / "mkl" / "companions"})
      words.push_back("-L" + folder.string());
  return words;
}

std::optional<std::string> flag_for_missing_mkl_file(std::string_view path) {
  const fs::path file = path;
  const std::string stem = file.stem();
  std::error_code unreadable;
  if (path.starts_with('-') || !stem.starts_with("libmkl_") ||
      (file.extension() != ".a" && file.extension() != ".so") || fs::exists(file, unreadable))
    return std::nullopt;
  return "-l" + stem.substr(3);
}

} // namespace sheaf::driver
