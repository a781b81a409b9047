// Array loops: unrolls the loops that index a private array, so that it can live in registers.
//
// An array with one variable index lies in memory, and a loop over it runs up to ten times slower.
// LLVM does not count that in, and stops at a few hundred instructions. An index becomes constant
// if it follows from constants, constant tables, and the loops and branches whose tests do so too.
//
// Needs:  loops simplified, and the unroller still to come.
// Leaves: `llvm.loop.unroll.full` on those loops.
#pragma once

#include <cstdint>

namespace llvm {
class Function;
} // namespace llvm

namespace sheaf::targets {

struct array_budget {
  /// Of all the arrays together.
  std::uint64_t bytes;
  /// How many instructions unrolling may add.
  double instructions;
  /// The same, for an array that keeps some variable index. Its other accesses can still pass their
  /// values in registers.
  double instructions_if_in_memory;
};

void unroll_array_loops(llvm::Function &code, const array_budget &budget);

} // namespace sheaf::targets
