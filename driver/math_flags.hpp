// The flags and link lines of programs that were written for oneMKL or oneMath.
#pragma once

#include "driver/response_files.hpp"

#include <filesystem>
#include <optional>

namespace sheaf::driver {

struct math_flags {
  /// Whether a flag such as -qmkl asks for libsheaf-math.
  bool links_library = false;
  bool is_sequential = false;
  /// -qmkl-ilp64
  bool has_wide_integers = false;
  /// Whether the command names a library that Sheaf has a stand-in for.
  bool may_need_stand_in = false;

  /// Looks at the name in `-lname`.
  void observe_library(std::string_view name);
  /// For the linker, after all of the user's. `libraries` is Sheaf's folder `lib`.
  arguments linker_arguments(const std::filesystem::path &libraries) const;
};

/// The `-l` flag for the path of a oneMKL library that does not exist, as `${MKLROOT}/lib/...` does
/// not while that variable is unset.
std::optional<std::string> flag_for_missing_mkl_file(std::string_view path);

} // namespace sheaf::driver
