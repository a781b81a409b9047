// Conversions: makes a float of a 32-bit integer wherever a 64-bit one is known to fit, as an id
// does. The 64-bit instruction runs at a fraction of the rate.
//   uitofp i64 %small to float   =>   uitofp i32 (trunc %small) to float
//
// Needs: optimisation done, since the optimiser would widen the integer again.
#include "compiler/targets/ptx/steps.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>

using namespace llvm;

namespace sheaf::targets::ptx {

void narrow_conversions(Function &entry) {
  const DataLayout &layout = entry.getDataLayout();
  for (CastInst *conversion : instructions_of<CastInst>(entry)) {
    Value *const whole = conversion->getOperand(0);
    if (!isa<UIToFPInst, SIToFPInst>(conversion) || !whole->getType()->isIntegerTy(64)) continue;
    const bool is_unsigned = computeKnownBits(whole, layout).countMaxActiveBits() <= 32;
    if (!is_unsigned &&
        (isa<UIToFPInst>(conversion) || ComputeMaxSignificantBits(whole, layout) > 32))
      continue;
    IRBuilder<> build(conversion);
    replace(*conversion,
            build.CreateCast(is_unsigned ? Instruction::UIToFP : Instruction::SIToFP,
                             build.CreateTrunc(whole, build.getInt32Ty()), conversion->getType()));
  }
}

} // namespace sheaf::targets::ptx
