#pragma once

#include <llvm/IR/Function.h>

namespace sheaf::extract {

/// Moves what `__builtin_assume_aligned` promises onto the loads and stores that it covers, and
/// drops the promises. `vec` makes such promises, so that a GPU can read all of a vector's elements
/// at once.
void apply_alignment_promises(llvm::Function &entry);

/// Code for Intel's GPUs and for x86 reads words out of records whose size, such as 18 bytes,
/// leaves half of them misaligned. NVIDIA's GPUs fault on that, so such an access gets its true
/// alignment.
void doubt_alignment_in_records(llvm::Function &code);

} // namespace sheaf::extract
