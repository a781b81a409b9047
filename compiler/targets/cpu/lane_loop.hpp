#pragma once

#include <llvm/IR/IRBuilder.h>

namespace sheaf::targets::cpu {

/// Emits a loop over the set bits of the integer `bits`, lowest first. `visit` emits one block's
/// worth for a bit's index. The builder is at the end of an unfinished block, before and after.
inline void for_each_set_bit(llvm::IRBuilder<> &b, llvm::Value *bits,
                             llvm::function_ref<void(llvm::Value *index)> visit) {
  using namespace llvm;
  BasicBlock *const before = b.GetInsertBlock();
  auto *const after =
      BasicBlock::Create(b.getContext(), "lanes.done", before->getParent(), before->getNextNode());
  auto *const loop = BasicBlock::Create(b.getContext(), "lane", before->getParent(), after);
  b.CreateCondBr(b.CreateIsNull(bits), after, loop);

  b.SetInsertPoint(loop);
  PHINode *const left = b.CreatePHI(bits->getType(), 2);
  visit(b.CreateZExtOrTrunc(b.CreateBinaryIntrinsic(Intrinsic::cttz, left, b.getTrue()),
                            b.getInt64Ty()));
  Value *const rest = b.CreateAnd(left, b.CreateSub(left, ConstantInt::get(left->getType(), 1)));
  left->addIncoming(bits, before);
  left->addIncoming(rest, loop);
  b.CreateCondBr(b.CreateIsNull(rest), after, loop);
  b.SetInsertPoint(after);
}

} // namespace sheaf::targets::cpu
