// Turns sheaf++'s options into one run of clang.
#pragma once

#include "driver/options.hpp"

#include <filesystem>

namespace sheaf::driver {

/// The clang that Sheaf's plugins were built for.
std::string find_clang();

/// `root` holds Sheaf's bin, include and lib.
arguments clang_command(const options &asked, const std::filesystem::path &root);

} // namespace sheaf::driver
