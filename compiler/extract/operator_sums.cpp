#include "compiler/extract/operator_sums.hpp"

#include "compiler/targets/common/rewriting.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace sheaf::extract {
namespace {

/// The half that `value` holds, or null. Most hosts compute halves in float.
Value *as_half(Value *value, Type *half) {
  if (Value *narrow = nullptr; match(value, m_FPExt(m_Value(narrow))))
    return narrow->getType() == half ? narrow : nullptr;
  const APFloat *constant = nullptr;
  if (!match(value, m_APFloat(constant)) || !ConstantFP::isValueValidForType(half, *constant))
    return nullptr;
  return ConstantFP::get(half, constant->convertToDouble());
}

/// The factors of a product that has no other use, in the product's own type.
std::optional<std::pair<Value *, Value *>> factors_of(Value *term, const BasicBlock *block) {
  Value *a = nullptr, *b = nullptr;
  const auto product = m_OneUse(m_FMul(m_Value(a), m_Value(b)));
  // Fusing a product from outside a loop would keep both factors alive in it.
  if (!isa<Instruction>(term) || cast<Instruction>(term)->getParent() != block) return {};
  if (match(term, product)) return {{a, b}};
  if (!term->getType()->isHalfTy() || !match(term, m_OneUse(m_FPTrunc(product)))) return {};
  a = as_half(a, term->getType()), b = as_half(b, term->getType());
  if (a && b) return {{a, b}};
  return {};
}

/// `left + right` or `left - right`, with a product fused. Null if there is none.
Value *fuse(IRBuilder<> &build, Value *left, bool subtracts, Value *right) {
  const auto signed_form = [&](Value *value) {
    return subtracts ? build.CreateFNeg(value) : value;
  };
  const auto fused = [&](Value *a, Value *b, Value *c) {
    return build.CreateIntrinsic(Intrinsic::fmuladd, {a->getType()}, {a, b, c});
  };
  if (const auto factors = factors_of(left, build.GetInsertBlock()))
    return fused(factors->first, factors->second, signed_form(right));
  if (const auto factors = factors_of(right, build.GetInsertBlock()))
    return fused(signed_form(factors->first), factors->second, left);
  return nullptr;
}

void replace_and_tidy(Instruction &old, Value *result) {
  old.replaceAllUsesWith(result);
  RecursivelyDeleteTriviallyDeadInstructions(&old);
}

void settle(IntrinsicInst &sum) {
  Value *const left = sum.getArgOperand(0), *right = sum.getArgOperand(2);
  const bool subtracts = match(sum.getArgOperand(2), m_FNeg(m_Value(right)));
  IRBuilder<> build(&sum);
  build.setFastMathFlags(sum.getFastMathFlags());

  auto *const rounded = sum.hasOneUse() ? dyn_cast<FPTruncInst>(sum.user_back()) : nullptr;
  if (rounded && rounded->getType()->isHalfTy()) {
    Value *const x = as_half(left, rounded->getType()), *const y =
                                                            as_half(right, rounded->getType());
    if (Value *const result = x && y ? fuse(build, x, subtracts, y) : nullptr)
      return replace_and_tidy(*rounded, result);
  }
  Value *result = fuse(build, left, subtracts, right);
  if (!result) result = subtracts ? build.CreateFSub(left, right) : build.CreateFAdd(left, right);
  replace_and_tidy(sum, result);
}

} // namespace

void fuse_operator_sums(Function &code) {
  // Settling one sum deletes what only it needed.
  SmallVector<WeakVH> sums;
  for (IntrinsicInst *call : targets::instructions_of<IntrinsicInst>(code))
    if (call->getIntrinsicID() == Intrinsic::fmuladd && match(call->getArgOperand(1), m_FPOne()))
      sums.emplace_back(call);
  for (Value *sum : sums)
    if (sum) settle(*cast<IntrinsicInst>(sum));
}

} // namespace sheaf::extract
