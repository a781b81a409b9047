// Hides one shape of product from Intel's CPU runtime. It takes a 64-bit product of two shorts,
// shifted right by 16, for the high half of a 16-bit product, and so loses the sign's other bits.
//
// Before:
//   %p = mul i64 (sext i16 %a), (sext i16 %b)
//   %r = lshr i64 %p, 16
// After, with %a raised by 2^15:
//   %p = sub i64 (mul (zext (xor i16 %a, 0x8000)), (sext %b)), (shl (sext %b), 15)
#include "compiler/lower/spirv/steps.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;

namespace sheaf::lower::spirv {

void hide_short_products(Function &entry) {
  using namespace PatternMatch;
  for (BinaryOperator *shift : instructions_of<BinaryOperator>(entry)) {
    Value *a = nullptr, *b = nullptr;
    if (!shift->getType()->isIntegerTy(64) ||
        !match(shift, m_LShr(m_Mul(m_SExt(m_Value(a)), m_SExt(m_Value(b))), m_SpecificInt(16))) ||
        !a->getType()->isIntegerTy(16) || !b->getType()->isIntegerTy(16))
      continue;
    IRBuilder<> build(shift);
    Value *raised = build.CreateZExt(build.CreateXor(a, 0x8000), shift->getType());
    Value *factor = build.CreateSExt(b, shift->getType());
    shift->setOperand(
        0, build.CreateSub(build.CreateMul(raised, factor), build.CreateShl(factor, 15)));
  }
}

} // namespace sheaf::lower::spirv
