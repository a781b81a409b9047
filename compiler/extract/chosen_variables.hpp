// Makes a copy from one of two variables a branch round two copies.
//
// `best = hit.t < best.t ? hit : best` chooses an address and copies from there. SROA cannot follow
// that, so both variables would stay in memory.
//   memcpy(%best, select(%c, %hit, %best))   =>   if (%c) memcpy(%best, %hit)
//                                                 else memcpy(%best, %best)
#pragma once

namespace llvm {
class Function;
} // namespace llvm

namespace sheaf::extract {

/// Returns whether it changed anything.
bool branch_on_chosen_variables(llvm::Function &code);

} // namespace sheaf::extract
