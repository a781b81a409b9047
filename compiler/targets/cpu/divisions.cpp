// An integer division by zero gives some value on a GPU, and under OpenCL on a CPU. Programs count
// on that where they drop the result, as in `mask + i % rows` without a mask. x86 would trap.
#include "compiler/targets/common/rewriting.hpp"
#include "compiler/targets/cpu/steps.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>

using namespace llvm;

namespace sheaf::targets::cpu {

void guard_divisions(Function &function, const processor &cpu) {
  if (cpu.is_arm()) return;
  for (BinaryOperator *division : instructions_of<BinaryOperator>(function)) {
    if (!division->isIntDivRem() || isSafeToSpeculativelyExecute(division)) continue;
    IRBuilder<> b(division);
    Type *const type = division->getType();
    Value *const divisor = b.CreateFreeze(division->getOperand(1));
    Value *traps = b.CreateIsNull(divisor);
    if (division->getOpcode() == Instruction::SDiv || division->getOpcode() == Instruction::SRem) {
      Value *const lowest =
          ConstantInt::get(type, APInt::getSignedMinValue(type->getScalarSizeInBits()));
      traps =
          b.CreateOr(traps, b.CreateAnd(b.CreateICmpEQ(division->getOperand(0), lowest),
                                        b.CreateICmpEQ(divisor, Constant::getAllOnesValue(type))));
    }
    division->setOperand(1, b.CreateSelect(traps, ConstantInt::get(type, 1), divisor));
  }
}

} // namespace sheaf::targets::cpu
