// The sections in which object files keep device code for the device link.
#pragma once

namespace sheaf::abi {

/// Kernels that call a SYCL_EXTERNAL function of another file. A program without this section
/// needs no device link.
inline constexpr char waiting_kernels_section[] = ".sheaf.waiting";

inline constexpr char external_functions_section[] = ".sheaf.external";

} // namespace sheaf::abi
