// Differences: computes |a - b|, and adds it to a sum, in one instruction. For widened bytes the
// back end would take a 16-bit minimum and maximum, which need six.
//   add (abs (sub nsw %a, %b)), %sum   =>   llvm.nvvm.sad.i(%a, %b, %sum)
//
// Needs: optimisation done.
#include "compiler/targets/ptx/steps.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace sheaf::targets::ptx {

void select_differences(Function &entry) {
  for (CallInst *call : instructions_of<CallInst>(entry)) {
    Value *a = nullptr, *b = nullptr;
    if (!call->getType()->isIntegerTy(32) ||
        !match(call, m_Intrinsic<Intrinsic::abs>(m_NSWSub(m_Value(a), m_Value(b)))))
      continue;
    Instruction *result = call;
    Value *rest = ConstantInt::get(call->getType(), 0);
    if (call->hasOneUse() && call->user_back()->getOpcode() == Instruction::Add) {
      result = call->user_back();
      rest = result->getOperand(result->getOperand(0) == call ? 1 : 0);
    }
    replace(*result, IRBuilder<>(result).CreateIntrinsic(Intrinsic::nvvm_sad_i, {a, b, rest}));
  }
}

} // namespace sheaf::targets::ptx
