// Spells out `exp` and `log` without branches or tables, so that they vectorise like any other
// arithmetic. They are the commonest calls in kernels, a call spills every vector register, and
// libmvec's `logf` is outside SYCL's limit of 3 ULP.
//
// Needs: fused multiply-add. The results are within 2 ULP.
#pragma once

namespace llvm {
class Function;
} // namespace llvm

namespace sheaf::lower::cpu {

void inline_math(llvm::Function &item);

} // namespace sheaf::lower::cpu
