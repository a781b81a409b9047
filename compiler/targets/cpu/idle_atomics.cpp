// Reads before an atomic update that often changes nothing, and skips it if so.
//
// Most calls of `fetch_max`, or of a compare-exchange on a "visited" flag, leave the value as it
// is. A locked instruction would still stall the core, and take the cache line from all other
// cores.
//
// Before:                               After:
//   %old = atomicrmw max %p, %v           %seen = load atomic %p
//                                         if (max(%seen, %v) != %seen) %seen = atomicrmw max %p, %v
#include "compiler/targets/common/rewriting.hpp"
#include "compiler/targets/cpu/steps.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>

using namespace llvm;

namespace sheaf::targets::cpu {
namespace {

/// Flags and locks are set to a constant, and have often been set already. An exchange of other
/// values, as in filling a hash table, mostly writes, and reading first would fetch the line twice.
bool is_often_idle(const AtomicCmpXchgInst &exchange) {
  return !exchange.isVolatile() && isa<Constant>(exchange.getNewValOperand());
}

bool is_often_idle(const AtomicRMWInst &update) {
  using enum AtomicRMWInst::BinOp;
  // With any other order, even a write of the same value would tell other threads something.
  if (update.isVolatile() || update.getOrdering() != AtomicOrdering::Monotonic) return false;
  if (update.getOperation() == Xchg) return isa<Constant>(update.getValOperand());
  return is_contained({Min, Max, UMin, UMax, FMin, FMax, And, Or}, update.getOperation());
}

Value *read_atomically(IRBuilder<> &b, Type *type, Value *address, Align alignment,
                       AtomicOrdering order) {
  LoadInst *const seen = b.CreateAlignedLoad(type, address, alignment);
  seen->setAtomic(order);
  return seen;
}

void run_only_if(Instruction &atomic, Value *is_needed, Value *result_otherwise) {
  BasicBlock *const before = atomic.getParent();
  Instruction *const needed = SplitBlockAndInsertIfThen(is_needed, &atomic, false);
  PHINode *const result = IRBuilder<>(&atomic).CreatePHI(atomic.getType(), 2);
  atomic.moveBefore(needed->getIterator());
  atomic.replaceAllUsesWith(result);
  result->addIncoming(&atomic, needed->getParent());
  result->addIncoming(result_otherwise, before);
}

void guard(AtomicRMWInst &update) {
  IRBuilder<> b(&update);
  Type *const bits = b.getIntNTy(update.getDataLayout().getTypeSizeInBits(update.getType()));
  Value *const seen = read_atomically(b, update.getType(), update.getPointerOperand(),
                                      update.getAlign(), update.getOrdering());
  Value *const next =
      b.CreateFreeze(buildAtomicRMWValue(update.getOperation(), b, seen, update.getValOperand()));
  run_only_if(
      update,
      b.CreateICmpNE(b.CreateBitOrPointerCast(next, bits), b.CreateBitOrPointerCast(seen, bits)),
      seen);
}

/// A compare-exchange that fails is a load, by definition.
void guard(AtomicCmpXchgInst &exchange) {
  IRBuilder<> b(&exchange);
  Value *const expected = exchange.getCompareOperand();
  Value *const seen = read_atomically(b, expected->getType(), exchange.getPointerOperand(),
                                      exchange.getAlign(), exchange.getFailureOrdering());
  run_only_if(exchange, b.CreateFreeze(b.CreateICmpEQ(seen, expected)),
              b.CreateInsertValue(Constant::getNullValue(exchange.getType()), seen, 0));
}

} // namespace

void skip_idle_atomics(Function &entry) {
  for (AtomicRMWInst *each : instructions_of<AtomicRMWInst>(entry))
    if (is_often_idle(*each)) guard(*each);
  for (AtomicCmpXchgInst *each : instructions_of<AtomicCmpXchgInst>(entry))
    if (is_often_idle(*each)) guard(*each);
}

} // namespace sheaf::targets::cpu
