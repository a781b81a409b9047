// Brings a flat kernel into the form that docs/internals/kernel-ir.md describes, as far as its
// source allows: atomics become instructions, math stops setting errno, builtins get their
// constants, and a kernel that writes to its closure gets a copy to write to.
#pragma once

namespace llvm {
class Module;
} // namespace llvm

namespace sheaf::extract {

/// `is_checked` says that the checker will have to see every access.
void finish(llvm::Module &kernel, bool is_checked);

} // namespace sheaf::extract
