// Lets `(&point.x)[axis]` reach the members after `x`, as graphics code expects.
//
// Clang tells the optimiser that such an access touches `x` alone, so stores to `y` would be
// dropped. The access keeps its type, and forgets its member.
//
// Needs: the function as clang wrote it, where each subscript is a step of its own.
#pragma once

namespace llvm {
class Function;
} // namespace llvm

namespace sheaf::extract {

void loosen_indexed_members(llvm::Function &function);

} // namespace sheaf::extract
