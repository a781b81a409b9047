// Expands the masked loads and stores that have no instruction: on AVX2 those of bytes and 16-bit
// values, and on NEON all. Where SVE may have only 128 bits, LLVM needs them in parts of that size.
//
// LLVM would branch once for each element, and carry the whole vector through every branch. Here a
// batch whose elements are all active makes one plain access, and any other runs a short loop:
//
//   if (bits == all) value = *address;
//   else { slot = fallback; for each set bit i: slot[i] = address[i]; value = slot; }
#include "compiler/spmd/slice.hpp"
#include "compiler/targets/common/rewriting.hpp"
#include "compiler/targets/cpu/lane_loop.hpp"
#include "compiler/targets/cpu/steps.hpp"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/MDBuilder.h>

using namespace llvm;

namespace sheaf::targets::cpu {
namespace {

unsigned element_bits(const Instruction &access, const FixedVectorType &type) {
  return access.getDataLayout().getTypeSizeInBits(type.getElementType());
}

void split(IntrinsicInst &access, FixedVectorType &type, unsigned lanes) {
  const bool loads = access.getIntrinsicID() == Intrinsic::masked_load;
  const unsigned place = loads ? 0 : 1;
  IRBuilder<> b(&access);
  SmallVector<Value *> parts;
  for (unsigned first = 0; first < type.getNumElements(); first += lanes) {
    const auto part_of = [&](unsigned operand) {
      return spmd::slice(b, access.getArgOperand(operand), first, lanes);
    };
    const std::uint64_t offset = first * element_bits(access, type) / 8;
    Value *const address = b.CreatePtrAdd(access.getArgOperand(place), b.getInt64(offset));
    const Align alignment = commonAlignment(access.getParamAlign(place).valueOrOne(), offset);
    Value *const given = part_of(loads ? 2 : 0), *const mask = part_of(place + 1);
    parts.push_back(loads ? b.CreateMaskedLoad(given->getType(), address, alignment, mask, given)
                          : b.CreateMaskedStore(given, address, alignment, mask));
  }
  if (loads) access.replaceAllUsesWith(parts.size() == 1 ? parts[0] : concatenateVectors(b, parts));
  access.eraseFromParent();
}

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
    Type *const element = b.getIntNTy(element_bits(access, type));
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

void shape_masked_accesses(Function &entry, const processor &cpu) {
  DenseMap<Type *, AllocaInst *> slots;
  for (IntrinsicInst *access : instructions_of<IntrinsicInst>(entry)) {
    const Intrinsic::ID id = access->getIntrinsicID();
    if (id != Intrinsic::masked_load && id != Intrinsic::masked_store) continue;
    auto *const type = cast<FixedVectorType>(
        id == Intrinsic::masked_load ? access->getType() : access->getArgOperand(0)->getType());
    const unsigned bits = element_bits(*access, *type);
    if (!is_contained({8U, 16U, 32U, 64U}, bits) || (!cpu.is_arm() && bits >= 32)) continue;
    const unsigned lanes = cpu.register_bits() / bits;
    if (cpu.is_arm() && cpu.level == 3 && type->getNumElements() % lanes == 0) {
      split(*access, *type, lanes);
      continue;
    }
    // LLVM needs no branch for a constant mask.
    if (isa<Constant>(access->getArgOperand(id == Intrinsic::masked_load ? 1 : 2))) continue;
    AllocaInst *&slot = slots[type];
    if (!slot)
      slot = new AllocaInst(type, 0, nullptr, Align(32), "", entry.getEntryBlock().begin());
    expand(*access, *type, *slot);
  }
}

} // namespace sheaf::targets::cpu
