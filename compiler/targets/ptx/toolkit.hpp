// Finds the parts of NVIDIA's CUDA toolkit that the compiler uses if they are there. `toolkit` is
// as in `options`.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace sheaf::targets::ptx {

inline constexpr char no_toolkit[] = "none";

/// Where libdevice may be, up to the first file that exists.
std::vector<std::string> libdevice_search(const std::string &toolkit);

std::optional<std::string> find_ptxas(const std::string &toolkit);

} // namespace sheaf::targets::ptx
