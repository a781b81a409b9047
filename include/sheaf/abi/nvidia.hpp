// What the device pass and the PTX target agree on about source that is written for NVIDIA GPUs.
#pragma once

namespace sheaf::abi {

inline constexpr char libdevice_prefix[] = "__nv_";

/// The PTX ISA, times ten, that inline assembly and builtins may rely on. A driver refuses PTX
/// newer than itself, so this is CUDA 12.0's unless the architecture came later.
constexpr unsigned ptx_isa_for_inline_code(unsigned architecture) {
  return architecture < 100 ? 80 : 86;
}

} // namespace sheaf::abi
