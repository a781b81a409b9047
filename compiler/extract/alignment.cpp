#include "compiler/extract/alignment.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Support/KnownBits.h>

using namespace llvm;

namespace sheaf::extract {
namespace {

Align alignment_after(const GetElementPtrInst &step, Align before) {
  SmallMapVector<Value *, APInt, 4> scales;
  APInt offset(64, 0);
  if (!step.collectOffset(step.getDataLayout(), 64, scales, offset)) return {};
  for (const auto &[index, scale] : scales) offset |= scale;
  return commonAlignment(before, offset.getZExtValue());
}

void raise_accesses(Value &pointer, Align known, const AssumeInst &promise,
                    const DominatorTree &dominators) {
  for (User *user : pointer.users()) {
    auto *access = dyn_cast<Instruction>(user);
    if (!access || access->getFunction() != promise.getFunction()) continue;
    if (auto *step = dyn_cast<GetElementPtrInst>(access))
      raise_accesses(*step, alignment_after(*step, known), promise, dominators);
    else if (getLoadStorePointerOperand(access) == &pointer &&
             getLoadStoreAlignment(access) < known && dominators.dominates(&promise, access))
      setLoadStoreAlignment(access, known);
  }
}

/// An array of scalars proves nothing, since a program often knows more about its index than the
/// compiler does. Records whose size is a power of two count as scalars.
Align alignment_among_records(const Value *pointer, Align claimed) {
  while (const auto *step = dyn_cast<GetElementPtrInst>(pointer)) {
    const DataLayout &layout = step->getDataLayout();
    SmallMapVector<Value *, APInt, 4> scales;
    APInt offset(64, 0);
    if (!step->collectOffset(layout, 64, scales, offset)) break;
    for (const auto &[index, scale] : scales) {
      if (scale.isZero() || scale.abs().isPowerOf2()) continue;
      const unsigned zeros =
          scale.countr_zero() + computeKnownBits(index, layout).countMinTrailingZeros();
      if (zeros < Log2(claimed)) claimed = Align(std::uint64_t{1} << zeros);
    }
    pointer = step->getPointerOperand();
  }
  return claimed;
}

} // namespace

void doubt_alignment_in_records(Function &code) {
  for (Instruction &access : instructions(code))
    if (const Value *pointer = getLoadStorePointerOperand(&access); pointer && !access.isAtomic())
      setLoadStoreAlignment(&access,
                            alignment_among_records(pointer, getLoadStoreAlignment(&access)));
}

void apply_alignment_promises(Function &entry) {
  const DominatorTree dominators(entry);
  for (Instruction &instruction : make_early_inc_range(instructions(entry))) {
    auto *promise = dyn_cast<AssumeInst>(&instruction);
    if (!promise || promise->getNumOperandBundles() != 1) continue;
    // SROA renames the bundle to "ignore" when it takes a variable apart.
    const OperandBundleUse bundle = promise->getOperandBundleAt(0);
    const bool is_alignment = bundle.getTagName() == "align";
    if (!is_alignment && bundle.getTagName() != "ignore") continue;
    if (is_alignment && bundle.Inputs.size() == 2 && !isa<ConstantData>(bundle.Inputs[0]))
      if (const auto *bytes = dyn_cast<ConstantInt>(bundle.Inputs[1]);
          bytes && bytes->getValue().isPowerOf2())
        raise_accesses(*bundle.Inputs[0], bytes->getAlignValue(), *promise, dominators);
    promise->eraseFromParent();
  }
}

} // namespace sheaf::extract
