// Address spaces: tells the optimiser what it cannot work out about a kernel's memory.
//
// A pointer in the closure came from the host, so it points to global memory. Saying so early
// shows that it cannot alias local memory, and gives `ld.global` in place of generic accesses.
//   %p = load ptr, ptr %closure
// becomes
//   %g = load ptr addrspace(1), ptr %closure
//   %p = addrspacecast ptr addrspace(1) %g to ptr
//
// Memory that no work-item writes can be read through the non-coherent cache (`ld.global.nc`), and
// its loads can move above stores and barriers. Such loads are marked `!invariant.load`.
//
// Private memory must stay generic until the optimiser is done. InstCombine replaces a variable
// that only holds a copy of a constant with that constant, and a cast of the constant to the
// private space is poison. So variables are hidden from the early inference, behind a `freeze`.
//
// Needs: SROA, so that closure fields are loaded from the closure itself. `mark_read_only_loads`
//        needs address spaces inferred.
#include "compiler/targets/ptx/steps.hpp"

#include <llvm/ADT/SCCIterator.h>
#include <llvm/Analysis/ScopedNoAliasAA.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Analysis/TypeBasedAliasAnalysis.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/IntrinsicsNVPTX.h>

using namespace llvm;

namespace sheaf::targets::ptx {
namespace {

bool may_be_global(const Value *pointer) {
  const unsigned space = pointer->getType()->getPointerAddressSpace();
  if (space != generic_space) return space == global_space;
  const Value *object = getUnderlyingObject(pointer);
  return !isa<AllocaInst>(object) && object->getType()->getPointerAddressSpace() != shared_space;
}

/// All that a kernel, in any of its work-items, can do to global memory.
class global_writes {
public:
  explicit global_writes(Function &entry) {
    for (auto blocks = scc_begin(&entry); !blocks.isAtEnd(); ++blocks)
      for (BasicBlock *block : *blocks)
        for (Instruction &instruction : *block) record(instruction, blocks.hasCycle());
  }

  bool cannot_change(const LoadInst &load) {
    if (m_unknown) return false;
    const MemoryLocation read = MemoryLocation::get(&load);
    return all_of(m_writes, [&](const MemoryLocation &write) { return are_apart(read, write); });
  }

private:
  void record(Instruction &instruction, bool in_loop) {
    if (auto *call = dyn_cast<CallBase>(&instruction)) return record_call(*call, in_loop);
    if (!instruction.mayWriteToMemory()) return;
    // An acquire lets in what the host or another kernel wrote.
    const auto location = MemoryLocation::getOrNone(&instruction);
    if (!location || acquires(instruction))
      m_unknown = true;
    else if (may_be_global(location->Ptr))
      m_writes.push_back(*location);
  }

  void record_call(CallBase &call, bool in_loop) {
    if (isa<NoAliasScopeDeclInst>(call)) {
      m_restrict_is_rebound |= in_loop;
    } else if (is_contained(
                   {Intrinsic::nvvm_barrier_cta_sync_aligned_all, Intrinsic::nvvm_bar_warp_sync},
                   call.getIntrinsicID())) {
      m_has_barrier = true;
    } else if (call.onlyAccessesInaccessibleMemOrArgMem() || is_libdevice(call)) {
      for (const Use &argument : call.args())
        if (argument->getType()->isPointerTy() && !call.onlyReadsMemory(argument.getOperandNo()) &&
            may_be_global(argument))
          m_writes.push_back(MemoryLocation::getBeforeOrAfter(argument, call.getAAMetadata()));
    } else {
      m_unknown |= call.mayWriteToMemory();
    }
  }

  static bool is_libdevice(const CallBase &call) {
    return call.getCalledOperand()->getName().starts_with("__nv_");
  }

  static bool acquires(const Instruction &instruction) {
    if (const auto *update = dyn_cast<AtomicRMWInst>(&instruction))
      return isAcquireOrStronger(update->getOrdering());
    if (const auto *exchange = dyn_cast<AtomicCmpXchgInst>(&instruction))
      return isAcquireOrStronger(exchange->getMergedOrdering());
    return isa<LoadInst>(instruction); // Only a volatile or atomic load counts as a write.
  }

  /// Only facts about whole objects count. `a[i]` and `a[i + 1]` differ within one work-item, but a
  /// neighbouring work-item writes what this one reads.
  bool are_apart(const MemoryLocation &read, const MemoryLocation &write) {
    if (!m_restrict_is_rebound &&
        m_by_scope.alias(read, write, m_query, nullptr) == AliasResult::NoAlias)
      return true;
    // Programs written for CUDA pun types across a barrier, where no compiler has objected.
    return !m_has_barrier && m_by_type.alias(read, write, m_query, nullptr) == AliasResult::NoAlias;
  }

  SmallVector<MemoryLocation> m_writes;
  bool m_unknown = false;
  bool m_has_barrier = false;
  /// A `__restrict` parameter takes a new value in each iteration, as when two arrays swap roles.
  bool m_restrict_is_rebound = false;

  ScopedNoAliasAAResult m_by_scope;
  TypeBasedAAResult m_by_type{false};
  TargetLibraryInfoImpl m_no_library{Triple()};
  TargetLibraryInfo m_library{m_no_library};
  AAResults m_no_analyses{m_library};
  SimpleAAQueryInfo m_query{m_no_analyses};
};

} // namespace

void mark_closure_pointers(Function &entry) {
  if (entry.hasLocalLinkage()) return; // A subroutine has no closure.
  for (LoadInst *load : instructions_of<LoadInst>(entry)) {
    if (!load->isSimple() || getUnderlyingObject(load->getPointerOperand()) != entry.getArg(1))
      continue;
    IRBuilder<> build(load);
    const auto as_global = [&] {
      LoadInst *global = build.CreateAlignedLoad(build.getPtrTy(global_space),
                                                 load->getPointerOperand(), load->getAlign());
      global->copyMetadata(*load, {LLVMContext::MD_align});
      return build.CreateAddrSpaceCast(global, build.getPtrTy());
    };
    if (load->getType() == build.getPtrTy()) {
      replace(*load, as_global());
    } else if (load->getType()->isIntegerTy(64)) {
      // The host's calling convention passes some small structures as integers.
      for (User *user : make_early_inc_range(load->users()))
        if (auto *pointer = dyn_cast<IntToPtrInst>(user);
            pointer && pointer->getAddressSpace() == generic_space)
          replace(*pointer, as_global());
    }
  }
}

void hide_private_memory(Function &entry) {
  for (AllocaInst *variable : instructions_of<AllocaInst>(entry)) {
    Value *hidden = IRBuilder<>(variable->getNextNode()).CreateFreeze(variable);
    variable->replaceUsesWithIf(hidden, [&](const Use &use) {
      return use.getUser() != hidden && !isa<LifetimeIntrinsic>(use.getUser());
    });
  }
}

void mark_read_only_loads(Function &entry) {
  if (entry.hasLocalLinkage()) return; // A subroutine does not see what its callers write.
  global_writes writes(entry);
  for (LoadInst *load : instructions_of<LoadInst>(entry))
    if (load->isSimple() && load->getPointerAddressSpace() == global_space &&
        writes.cannot_change(*load))
      load->setMetadata(LLVMContext::MD_invariant_load, MDNode::get(entry.getContext(), {}));
}

} // namespace sheaf::targets::ptx
