// The sections in which object files keep device code for the device link.
#pragma once

#include <string_view>

namespace sheaf::abi {

/// Kernels that call a SYCL_EXTERNAL function of another file. A program without this section
/// needs no device link.
inline constexpr char waiting_kernels_section[] = ".sheaf.waiting";

inline constexpr char external_functions_section[] = ".sheaf.external";

/// In a Windows program or DLL, the linker cuts the name of a loaded section to 8 bytes.
constexpr bool is_section(std::string_view found, std::string_view wanted, bool is_for_windows) {
  return found == wanted || (is_for_windows && found == wanted.substr(0, 8));
}

} // namespace sheaf::abi
