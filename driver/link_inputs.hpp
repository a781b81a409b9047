#pragma once

#include "driver/response_files.hpp"

#include <filesystem>

namespace sheaf::driver {

/// The files that a linker's command names, with each `-l` looked up in the `-L` folders as the
/// linker does. A library that lies only in the linker's own folders is left out.
std::vector<std::filesystem::path> link_inputs(const arguments &command);

} // namespace sheaf::driver
