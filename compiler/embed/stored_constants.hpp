// Looks in the optimised host code for the constants that it stores in a kernel's closure.
#pragma once

#include "compiler/kernel/closure_hints.hpp"

namespace llvm {
class GlobalVariable;
} // namespace llvm

namespace sheaf::embed {

/// The handler is given the descriptor, and returns the place where the closure is then built. If
/// launches differ, one of them counts.
kernel::closure_hints find_stored_constants(llvm::GlobalVariable &descriptor);

} // namespace sheaf::embed
