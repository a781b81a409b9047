// Maps SYCL's memory scopes to a machine on which one thread runs a whole work-group.
#include "compiler/kernel/builtins.hpp"
#include "compiler/targets/cpu/steps.hpp"

#include <sheaf/abi/builtins.hpp>

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>

using namespace llvm;

namespace sheaf::targets::cpu {
namespace {

bool is_in_local_memory(const Instruction &atomic) {
  const Value *address = atomic.getOperand(isa<StoreInst>(atomic) ? 1 : 0);
  const auto *object = dyn_cast<Argument>(getUnderlyingObject(address, 0));
  return object && (object->getArgNo() == local_memory || object->getArgNo() == group_memory);
}

bool reaches_beyond_group(const FenceInst &fence) {
  return fence.getSyncScopeID() == SyncScope::System ||
         fence.getSyncScopeID() == fence.getContext().getOrInsertSyncScopeID("device");
}

} // namespace

void narrow_scopes(Function &item) {
  for (Instruction &instruction : make_early_inc_range(instructions(item))) {
    const std::optional<kernel::builtin> called = kernel::builtin_called_by(instruction);
    if (called == kernel::builtin::group_barrier || called == kernel::builtin::sub_group_barrier) {
      const auto *scope = dyn_cast<ConstantInt>(instruction.getOperand(0));
      if (!scope || scope->uge(static_cast<std::uint32_t>(abi::memory_scope::device)))
        IRBuilder<>(&instruction).CreateFence(AtomicOrdering::AcquireRelease);
    } else if (auto *fence = dyn_cast<FenceInst>(&instruction)) {
      fence->setSyncScopeID(reaches_beyond_group(*fence) ? SyncScope::System
                                                         : SyncScope::SingleThread);
    } else if (instruction.isAtomic()) {
      setAtomicSyncScopeID(&instruction, is_in_local_memory(instruction) ? SyncScope::SingleThread
                                                                         : SyncScope::System);
    }
  }
}

void make_private_atomics_plain(Function &entry) {
  for (Instruction &instruction : make_early_inc_range(instructions(entry))) {
    if (getAtomicSyncScopeID(&instruction) != SyncScope::SingleThread) continue;
    if (auto *update = dyn_cast<AtomicRMWInst>(&instruction))
      lowerAtomicRMWInst(update);
    else if (auto *exchange = dyn_cast<AtomicCmpXchgInst>(&instruction))
      lowerAtomicCmpXchgInst(exchange);
    else if (auto *load = dyn_cast<LoadInst>(&instruction))
      load->setAtomic(AtomicOrdering::NotAtomic);
    else if (auto *store = dyn_cast<StoreInst>(&instruction))
      store->setAtomic(AtomicOrdering::NotAtomic);
    else
      instruction.eraseFromParent();
  }
}

} // namespace sheaf::targets::cpu
