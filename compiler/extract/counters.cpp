#include "compiler/extract/counters.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Operator.h>

using namespace llvm;

namespace sheaf::extract {
namespace {

/// Under -fprofile-continuous, an offset is added to the counter's address as an integer.
bool leads_to_counter(const Value *address) {
  while (isa<GEPOperator, PtrToIntOperator, AddOperator, IntToPtrInst>(address))
    address = cast<User>(address)->getOperand(0);
  return is_counter(*address);
}

bool accesses_counter(const Instruction &instruction) {
  const auto *update = dyn_cast<AtomicRMWInst>(&instruction);
  const Value *address =
      update ? update->getPointerOperand() : getLoadStorePointerOperand(&instruction);
  return address && leads_to_counter(address);
}

/// No pass has lowered a device pass's increments. They are left for `drop_host_habits`.
void count_as_host(InstrProfIncrementInst &increment, const Module &host) {
  constexpr unsigned hash_field = 1;
  StringRef name = increment.getName()->getName();
  name.consume_front("__profn_");
  const GlobalVariable *counters = host.getNamedGlobal(("__profc_" + name).str());
  const GlobalVariable *record = host.getNamedGlobal(("__profd_" + name).str());
  if (!counters || !record || !counters->getValueType()->getArrayElementType()->isIntegerTy(64) ||
      counters->getValueType()->getArrayNumElements() !=
          increment.getNumCounters()->getZExtValue() ||
      record->getInitializer()->getAggregateElement(hash_field) != increment.getHash())
    return;
  IRBuilder<> b(&increment);
  Value *first =
      increment.getModule()->getOrInsertGlobal(counters->getName(), counters->getValueType());
  b.CreateAtomicRMW(
      AtomicRMWInst::Add,
      b.CreateConstGEP1_64(b.getInt64Ty(), first, increment.getIndex()->getZExtValue()),
      increment.getStep(), {}, AtomicOrdering::Monotonic);
}

} // namespace

bool measures_coverage(const Module &host) {
  return host.getNamedGlobal("__llvm_coverage_mapping") || host.getNamedMetadata("llvm.gcov");
}

bool is_counter(const Value &variable) {
  const StringRef name = variable.getName();
  return isa<GlobalVariable>(variable) &&
         (name.starts_with("__profc_") || name.starts_with("__profbm_") ||
          name.starts_with("__llvm_profile_") || name.starts_with("__llvm_gcov_ctr"));
}

void drop_counters(Function &function) {
  for (Instruction &instruction : make_early_inc_range(instructions(function))) {
    if (!accesses_counter(instruction)) continue;
    if (!instruction.use_empty())
      instruction.replaceAllUsesWith(Constant::getNullValue(instruction.getType()));
    instruction.eraseFromParent();
  }
}

void keep_counters(Function &function, const Module &host) {
  for (Instruction &instruction : make_early_inc_range(instructions(function))) {
    if (auto *increment = dyn_cast<InstrProfIncrementInst>(&instruction))
      count_as_host(*increment, host);
    auto *store = dyn_cast<StoreInst>(&instruction);
    if (!store || !accesses_counter(*store)) continue;
    // Counts are added to, and the bitmaps of MC/DC get bits.
    const auto *update = dyn_cast<BinaryOperator>(store->getValueOperand());
    if (!update) continue;
    IRBuilder<>(store).CreateAtomicRMW(
        update->getOpcode() == Instruction::Or ? AtomicRMWInst::Or : AtomicRMWInst::Add,
        store->getPointerOperand(), update->getOperand(1), {}, AtomicOrdering::Monotonic);
    store->eraseFromParent();
  }
}

} // namespace sheaf::extract
