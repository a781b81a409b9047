// No vector instruction gives the high half of a 64-bit product, and LLVM would take each lane out
// to compute it. Four products of 32-bit halves keep the work in vector registers.
//
// Before:
//   %product = mul <16 x i128> (zext %a), (zext %b)
// After:
//   %product = or (zext (mul %a, %b)), (shl (zext %high), 64)
//
// Needs: `instcombine` afterwards, which takes the halves apart again.
#include "compiler/targets/common/rewriting.hpp"
#include "compiler/targets/cpu/steps.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IRBuilder.h>

using namespace llvm;

namespace sheaf::targets::cpu {
namespace {

Value *unsigned_high_half(IRBuilder<> &b, Value *x, Value *y) {
  const auto low = [&](Value *whole) { return b.CreateAnd(whole, UINT32_MAX); };
  const auto high = [&](Value *whole) { return b.CreateLShr(whole, 32); };
  Value *const lowest = b.CreateMul(low(x), low(y));
  Value *const middle = b.CreateAdd(b.CreateMul(high(x), low(y)), high(lowest));
  Value *const other_middle = b.CreateAdd(b.CreateMul(low(x), high(y)), low(middle));
  return b.CreateAdd(b.CreateAdd(b.CreateMul(high(x), high(y)), high(middle)), high(other_middle));
}

} // namespace

void split_wide_products(Function &code) {
  const DataLayout &layout = code.getDataLayout();
  const auto is_unsigned = [&](const Value *factor) {
    return computeKnownBits(factor, layout).countMaxActiveBits() <= 64;
  };
  const auto is_signed = [&](const Value *factor) {
    const Value *const same = getSplatValue(factor);
    return ComputeMaxSignificantBits(same ? same : factor, layout) <= 64;
  };
  for (BinaryOperator *product : instructions_of<BinaryOperator>(code)) {
    Type *const wide = product->getType();
    if (product->getOpcode() != Instruction::Mul || !wide->isVectorTy() ||
        !wide->isIntOrIntVectorTy(128))
      continue;
    const bool has_signs = !all_of(product->operand_values(), is_unsigned);
    if (has_signs && !all_of(product->operand_values(), is_signed)) continue;
    IRBuilder<> b(product);
    Value *const x = b.CreateTrunc(product->getOperand(0), wide->getWithNewBitWidth(64));
    Value *const y = b.CreateTrunc(product->getOperand(1), x->getType());
    Value *high = unsigned_high_half(b, x, y);
    if (has_signs)
      high = b.CreateSub(high, b.CreateAdd(b.CreateAnd(b.CreateAShr(x, 63), y),
                                           b.CreateAnd(b.CreateAShr(y, 63), x)));
    replace(*product, b.CreateOr(b.CreateZExt(b.CreateMul(x, y), wide),
                                 b.CreateShl(b.CreateZExt(high, wide), 64)));
  }
}

} // namespace sheaf::targets::cpu
