#include "compiler/lower/cpu/inline_math.hpp"

#include "compiler/lower/common/formulas.hpp"
#include "compiler/lower/common/rewriting.hpp"
#include "compiler/lower/cpu/vector_math.hpp"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicsX86.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;

namespace sheaf::lower::cpu {
namespace {

/// 1 / sqrt(x) to 14 bits, a register at a time.
Value *estimate_root(IRBuilder<> &b, Value *x) {
  constexpr unsigned lanes = 16;
  SmallVector<Value *> parts;
  for (unsigned first = 0; first < cast<FixedVectorType>(x->getType())->getNumElements();
       first += lanes) {
    Value *part = b.CreateShuffleVector(x, createSequentialMask(first, lanes, 0));
    parts.push_back(
        b.CreateIntrinsic(Intrinsic::x86_avx512_rsqrt14_ps_512, {part, part, b.getInt16(0xffff)}));
  }
  return parts.size() == 1 ? parts.front() : concatenateVectors(b, parts);
}

} // namespace

void inline_math(Function &item) {
  for (CallInst *call : instructions_of<CallInst>(item))
    if (const StringRef name = math_function_name(*call); !name.empty() && !call->arg_empty())
      spell_out(*call, name);
}

void estimate_reciprocal_roots(Function &item) {
  using namespace PatternMatch;
  for (Instruction &instruction : make_early_inc_range(instructions(item))) {
    Value *x = nullptr;
    if (!match(&instruction, m_FDiv(m_FPOne(), m_Sqrt(m_Value(x)))) ||
        cast<FPMathOperator>(instruction).getFPAccuracy() < 2)
      continue;
    auto *type = dyn_cast<FixedVectorType>(x->getType());
    if (!type || !type->getElementType()->isFloatTy() || type->getNumElements() < 16) continue;

    IRBuilder<> b(&instruction);
    Value *guess = estimate_root(b, x);
    Value *error =
        b.CreateFMA(b.CreateFNeg(b.CreateFMul(x, guess)), guess, ConstantFP::get(type, 1));
    Value *better = b.CreateFMA(b.CreateFMul(guess, ConstantFP::get(type, 0.5)), error, guess);
    // At zero and infinity the step gives a NaN, and the guess is exact.
    instruction.replaceAllUsesWith(b.CreateSelect(b.CreateFCmpORD(error, error), better, guess));
    instruction.eraseFromParent();
  }
}

} // namespace sheaf::lower::cpu
