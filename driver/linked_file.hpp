#pragma once

#include <string>
#include <string_view>

namespace sheaf::driver {

/// False too if `path` is neither a 64-bit ELF file nor a Windows program or DLL.
bool has_section(const std::string &path, std::string_view name);

bool is_shared_library(const std::string &path);

} // namespace sheaf::driver
