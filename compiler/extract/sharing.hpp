// Decides which of the calls that the flattener has left stay real calls.
//
// Nearly every kernel is small enough to have them all inlined. A larger one keeps the functions
// whose copies would add most, as subroutines.
//
// Leaves: subroutines that pass only words, and code that needs simplifying.
#pragma once

namespace llvm {
class Function;
} // namespace llvm

namespace sheaf::extract {

/// If `needs_all_accesses`, no subroutine that remains touches memory.
void choose_subroutines(llvm::Function &entry, bool needs_all_accesses);

/// Marks the subroutines whose callers cannot tell that they use memory. Math must be pure already.
void mark_pure_subroutines(llvm::Function &entry);

} // namespace sheaf::extract
