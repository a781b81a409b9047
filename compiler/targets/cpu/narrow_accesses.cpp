// Expands masked loads and stores of bytes and 16-bit values, for which AVX2 has no instruction.
//
// LLVM would branch once for each element, and carry the whole vector through every branch. Here a
// batch whose elements are all active makes one plain access, and any other runs a short loop:
//
//   if (bits == all) value = *address;
//   else { slot = fallback; for each set bit i: slot[i] = address[i]; value = slot; }
#include "compiler/targets/common/rewriting.hpp"
#include "compiler/targets/cpu/lane_loop.hpp"
#include "compiler/targets/cpu/steps.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/MDBuilder.h>

using namespace llvm;

namespace sheaf::targets::cpu {
namespace {

void expand(IntrinsicInst &access, FixedVectorType &type, AllocaInst &slot) {
  const bool loads = access.getIntrinsicID() == Intrinsic::masked_load;
  const unsigned place = loads ? 0 : 1;
  Value *const address = access.getArgOperand(place);
  const Align alignment = access.getParamAlign(place).valueOrOne();
  Value *const given = access.getArgOperand(loads ? 2 : 0);

  BasicBlock *const before = access.getParent();
  BasicBlock *const after = before->splitBasicBlock(&access);
  before->getTerminator()->eraseFromParent();
  IRBuilder<> b(before);
  b.SetCurrentDebugLocation(access.getDebugLoc());
  auto *const whole = BasicBlock::Create(b.getContext(), "whole", before->getParent(), after);
  auto *const part = BasicBlock::Create(b.getContext(), "part", before->getParent());
  Value *const bits =
      b.CreateBitCast(access.getArgOperand(place + 1), b.getIntNTy(type.getNumElements()));
  b.CreateCondBr(b.CreateIsNull(b.CreateNot(bits)), whole, part,
                 MDBuilder(b.getContext()).createLikelyBranchWeights());

  b.SetInsertPoint(whole);
  Value *const plain = loads ? static_cast<Value *>(b.CreateAlignedLoad(&type, address, alignment))
                             : b.CreateAlignedStore(given, address, alignment);
  b.CreateBr(after);

  b.SetInsertPoint(part);
  b.CreateAlignedStore(given, &slot, slot.getAlign());
  for_each_set_bit(b, bits, [&](Value *index) {
    Type *const element = b.getIntNTy(type.getScalarSizeInBits());
    Value *const from = b.CreateGEP(element, loads ? address : &slot, index);
    b.CreateAlignedStore(b.CreateAlignedLoad(element, from, Align()),
                         b.CreateGEP(element, loads ? &slot : address, index), Align());
  });
  Value *const collected = loads ? b.CreateAlignedLoad(&type, &slot, slot.getAlign()) : nullptr;
  b.CreateBr(after);

  if (loads) {
    PHINode *const loaded = PHINode::Create(&type, 2, "", access.getIterator());
    loaded->addIncoming(plain, whole);
    loaded->addIncoming(collected, b.GetInsertBlock());
    access.replaceAllUsesWith(loaded);
  }
  access.eraseFromParent();
}

} // namespace

void expand_narrow_accesses(Function &entry) {
  DenseMap<Type *, AllocaInst *> slots;
  for (IntrinsicInst *access : instructions_of<IntrinsicInst>(entry)) {
    const Intrinsic::ID id = access->getIntrinsicID();
    if (id != Intrinsic::masked_load && id != Intrinsic::masked_store) continue;
    auto *const type = cast<FixedVectorType>(
        id == Intrinsic::masked_load ? access->getType() : access->getArgOperand(0)->getType());
    if (!is_contained({8U, 16U}, type->getScalarSizeInBits())) continue;
    // LLVM needs no branch for a constant mask.
    if (isa<Constant>(access->getArgOperand(id == Intrinsic::masked_load ? 1 : 2))) continue;
    AllocaInst *&slot = slots[type];
    if (!slot)
      slot = new AllocaInst(type, 0, nullptr, Align(32), "", entry.getEntryBlock().begin());
    expand(*access, *type, *slot);
  }
}

} // namespace sheaf::targets::cpu
