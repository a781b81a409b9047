// The sections in which object files keep device code for the device link.
#pragma once

#include <string_view>

namespace sheaf::abi {

/// Kernels that call a SYCL_EXTERNAL function of another file. A program without this section
/// needs no device link.
inline constexpr char waiting_kernels_section[] = ".sheaf.waiting";

inline constexpr char external_functions_section[] = ".sheaf.external";

/// Windows' linker cuts a section's name at its second dot, and after 8 bytes.
constexpr std::string_view section_name(std::string_view section, bool is_for_windows) {
  if (!is_for_windows) return section;
  return section == waiting_kernels_section ? ".sheafw" : ".sheafx";
}

} // namespace sheaf::abi
