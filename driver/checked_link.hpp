// What a link needs if some of its objects were built with -fsanitize=sycl.
#pragma once

#include "driver/response_files.hpp"

#include <filesystem>

namespace sheaf::driver {

/// Adds the checker's library if `is_asked_for` or an object needs the checker. If other inputs
/// were built without the flag, warns, and has the program tell the checker.
void add_checker(arguments &link_command, const std::filesystem::path &libraries,
                 bool is_asked_for);

} // namespace sheaf::driver
