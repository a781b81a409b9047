// Code for a processor that the program was not compiled for.
#pragma once

#include <sheaf/abi/cpu.hpp>

namespace sheaf::backend::cpu {

/// Lowers the kernel for an x86-64 level and loads the result, which stays for ever. Null if that
/// cannot be done, since the program's own images still run. Thread-safe.
const abi::cpu_image *lowered_image(const abi::kernel_descriptor &kernel, unsigned level);

} // namespace sheaf::backend::cpu
