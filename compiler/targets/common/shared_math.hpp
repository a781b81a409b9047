// Where a target spells math functions out, a kernel with hundreds of calls would get hundreds of
// copies. Such a kernel's calls go through one subroutine for each function, which holds the only
// copy.
//
// Before:
//   %y = call double @sin(double %x)
// After:
//   %y = call double @math.sin(double %x)
//   define internal double @math.sin(double %x) noinline { call double @sin(double %x) ... }
#pragma once

namespace llvm {
class Function;
} // namespace llvm

namespace sheaf::targets {

/// Covers the subroutines of `kernel` too. Functions that are one instruction are left alone.
void share_math(llvm::Function &kernel, unsigned most_copies);

} // namespace sheaf::targets
