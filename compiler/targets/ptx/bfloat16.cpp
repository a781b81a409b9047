// Bfloat16: from Ampere on, its arithmetic becomes LLVM's `bfloat`, in pairs where it can.
//
// Source computes in float and rounds. A float has more than twice the digits, so a sum, difference
// or product comes out as if it were rounded once:
//   %r = round_to_bf16(fmul float (widened %a), (widened %b))    =>    %r = fmul bfloat %a, %b
//
// The host's calling convention hands a pair about as one integer, which hides it from LLVM's SLP
// vectoriser. So after optimisation, `pair_bfloat16` starts from each word that is put together
// from two results, and works back for as long as both come from the same operation.
#include "compiler/targets/common/bfloat16.hpp"
#include "compiler/kernel/builtins.hpp"
#include "compiler/targets/ptx/steps.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace sheaf::targets::ptx {
namespace {

Value *from_bits(IRBuilder<> &build, Value *bits) {
  return build.CreateBitCast(build.CreateTrunc(bits, build.getInt16Ty()), build.getBFloatTy());
}

/// The bfloat that equals a float, or null if there may be none.
Value *exactly_narrowed(IRBuilder<> &build, Value *number) {
  Value *bits = nullptr;
  if (match(number, m_BitCast(m_Shl(m_Value(bits), m_SpecificInt(16)))) &&
      bits->getType()->isIntegerTy(32))
    return from_bits(build, bits);
  const APFloat *constant = nullptr;
  if (match(number, m_APFloat(constant)) && constant->bitcastToAPInt().countr_zero() >= 16)
    return build.CreateFPTrunc(number, build.getBFloatTy());
  return nullptr;
}

Value *rounded(IRBuilder<> &build, Value *number) {
  auto *operation = dyn_cast<BinaryOperator>(number);
  if (operation && is_contained({Instruction::FAdd, Instruction::FSub, Instruction::FMul},
                                operation->getOpcode())) {
    Value *left = exactly_narrowed(build, operation->getOperand(0));
    Value *right = exactly_narrowed(build, operation->getOperand(1));
    if (left && right) return build.CreateBinOp(operation->getOpcode(), left, right);
  }
  return build.CreateFPTrunc(number, build.getBFloatTy());
}

/// The 32 bits whose half `index` is this bfloat, if there are any.
Value *word_with(Value *number, unsigned index) {
  Value *word = nullptr;
  const auto element = m_ExtractElt(m_Value(word), m_SpecificInt(index));
  const bool is_found =
      match(number, m_CombineOr(element, m_BitCast(element))) ||
      (index == 0 ? match(number, m_BitCast(m_Trunc(m_Value(word))))
                  : match(number, m_BitCast(m_Trunc(m_LShr(m_Value(word), m_SpecificInt(16))))));
  return is_found && word->getType()->getPrimitiveSizeInBits() == 32 ? word : nullptr;
}

bool are_twins(Value *low, Value *high, const BasicBlock *block) {
  const auto may_pair = [&](Value *each) {
    return (isa<BinaryOperator>(each) || match(each, m_Intrinsic<Intrinsic::fma>())) &&
           each->hasOneUse() && cast<Instruction>(each)->getParent() == block;
  };
  return may_pair(low) && may_pair(high) &&
         cast<Instruction>(low)->getOpcode() == cast<Instruction>(high)->getOpcode();
}

Value *paired(IRBuilder<> &build, Value *low, Value *high) {
  Type *pair = FixedVectorType::get(build.getBFloatTy(), 2);
  if (Value *word = word_with(low, 0); word && word == word_with(high, 1))
    return build.CreateBitCast(word, pair);
  if (!are_twins(low, high, build.GetInsertBlock()))
    return build.CreateInsertElement(build.CreateInsertElement(pair, low, 0UL), high, 1);

  auto *operation = dyn_cast<BinaryOperator>(low);
  SmallVector<Value *, 3> operands;
  for (unsigned i = 0; i < (operation ? 2 : 3); ++i)
    operands.push_back(
        paired(build, cast<User>(low)->getOperand(i), cast<User>(high)->getOperand(i)));
  return operation ? build.CreateBinOp(operation->getOpcode(), operands[0], operands[1])
                   : build.CreateIntrinsic(pair, Intrinsic::fma, operands);
}

} // namespace

void pair_bfloat16(Function &entry) {
  for (BinaryOperator *word : instructions_of<BinaryOperator>(entry)) {
    Value *low = nullptr, *high = nullptr;
    if (!word->getType()->isIntegerTy(32) ||
        !match(word, m_c_Or(m_ZExt(m_BitCast(m_Value(low))),
                            m_Shl(m_ZExt(m_BitCast(m_Value(high))), m_SpecificInt(16)))) ||
        !low->getType()->isBFloatTy() || !high->getType()->isBFloatTy() ||
        !are_twins(low, high, word->getParent()))
      continue;
    IRBuilder<> build(word);
    replace(*word, build.CreateBitCast(paired(build, low, high), word->getType()));
  }
}

void lower_bfloat16(Function &kernel, unsigned architecture) {
  if (architecture < ampere) return expand_bfloat16(kernel);
  for (CallInst *call : instructions_of<CallInst>(kernel)) {
    const auto which = kernel::builtin_called_by(*call);
    IRBuilder<> build(call);
    Value *result = nullptr;
    if (which == kernel::builtin::round_to_bf16) {
      result = rounded(build, call->getArgOperand(0));
    } else if (which == kernel::builtin::fma_bf16) {
      SmallVector<Value *, 3> operands;
      for (Value *bits : call->args()) operands.push_back(from_bits(build, bits));
      result = build.CreateIntrinsic(build.getBFloatTy(), Intrinsic::fma, operands);
    } else {
      continue;
    }
    replace(*call,
            build.CreateZExt(build.CreateBitCast(result, build.getInt16Ty()), call->getType()));
  }
}

} // namespace sheaf::targets::ptx
