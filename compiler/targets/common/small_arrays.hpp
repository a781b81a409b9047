// Small arrays: turns the variable indices of a short private array into selects, so that the array
// can live in registers.
//
// Work-items that index such an array differently each reach another line of memory, or need a
// gather. A few comparisons cost less.
//   %x = load (%array + 4 * %i)   =>   %x = select (%i == 1), (load (%array + 4)), (load %array)
//
// Needs:  loops unrolled, so that the indices that could become constant have.
// Leaves: only fixed offsets in the chosen arrays, for SROA to take apart.
#pragma once

namespace llvm {
class Function;
} // namespace llvm

namespace sheaf::targets {

/// Returns whether it changed anything. It never changes the control flow.
bool select_from_small_arrays(llvm::Function &code);

} // namespace sheaf::targets
