// Narrow indices: does in 32 bits the arithmetic of which only 32 bits are used.
//
// Intel's CPU runtime follows an id's unit stride into an `int` only if the id itself is truncated.
// Most of Intel's GPUs have no 64-bit multiplier.
//
// Before:
//   %sum = add i64 %start, %id
//   %i = trunc i64 %sum to i32
// After:
//   %i = add i32 (trunc %start), (trunc %id)
//
// Needs: no `instcombine` afterwards, which would widen the arithmetic again.
#include "compiler/targets/spirv/steps.hpp"

#include <llvm/IR/IRBuilder.h>

using namespace llvm;

namespace sheaf::targets::spirv {
namespace {

/// Null unless the low half of the value follows from the low halves of its operands, and nothing
/// else needs the value.
BinaryOperator *narrowable(Value *wide) {
  auto *operation = dyn_cast<BinaryOperator>(wide);
  if (!operation || !operation->hasOneUse()) return nullptr;
  const auto *distance = dyn_cast<ConstantInt>(operation->getOperand(1));
  const bool is_short_shift =
      operation->getOpcode() == Instruction::Shl && distance && distance->getZExtValue() < 32;
  return is_short_shift || is_contained({Instruction::Add, Instruction::Sub, Instruction::Mul,
                                         Instruction::Or},
                                        operation->getOpcode())
             ? operation
             : nullptr;
}

} // namespace

void narrow_indices(Function &entry) {
  SmallVector<TruncInst *> waiting = instructions_of<TruncInst>(entry);
  while (!waiting.empty()) {
    TruncInst *low = waiting.pop_back_val();
    if (!low->getSrcTy()->isIntegerTy(64) || !low->getDestTy()->isIntegerTy(32)) continue;
    BinaryOperator *wide = narrowable(low->getOperand(0));
    if (!wide) continue;

    IRBuilder<> build(wide);
    Value *halves[2];
    for (const unsigned side : {0, 1}) {
      halves[side] = build.CreateTrunc(wide->getOperand(side), low->getType());
      if (auto *next = dyn_cast<TruncInst>(halves[side])) waiting.push_back(next);
    }
    replace(*low, build.CreateBinOp(wide->getOpcode(), halves[0], halves[1]));
    wide->eraseFromParent();
  }
}

} // namespace sheaf::targets::spirv
