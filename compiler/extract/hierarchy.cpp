#include "compiler/extract/hierarchy.hpp"

#include "compiler/extract/simplify.hpp"
#include "compiler/kernel/builtins.hpp"

#include <sheaf/abi/hierarchy.hpp>

#include <llvm/IR/CFG.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace sheaf::extract {

using namespace hierarchy;
using kernel::builtin;

namespace {

constexpr StringLiteral group_scope_name = "__sheaf_group_scope";
constexpr StringLiteral item_state_name = "__sheaf_item_state";

bool erase_calls(Function &entry, StringRef name) {
  const SmallVector<CallInst *> calls = calls_to(entry, name);
  for (CallInst *call : calls) {
    if (!call->use_empty()) call->replaceAllUsesWith(call->getArgOperand(0));
    call->eraseFromParent();
  }
  return !calls.empty();
}

/// Merges the calls for the item's state into one call, which every work-item makes.
void hoist_item_state(Function &entry) {
  const SmallVector<CallInst *> calls = calls_to(entry, item_state_name);
  if (calls.empty()) return;
  CallInst *first = calls.front();
  if (const auto top = entry.getEntryBlock().getFirstNonPHIOrDbgOrAlloca(); &*top != first)
    first->moveBefore(top);
  for (CallInst *other : drop_begin(calls)) {
    other->replaceAllUsesWith(first);
    other->eraseFromParent();
  }
  Function &declaration = *first->getCalledFunction();
  declaration.setNotConvergent();
  declaration.setDoesNotAccessMemory();
  declaration.setSpeculatable();
  declaration.setWillReturn();
}

void allocate_item_state(Function &entry) {
  for (CallInst *call : calls_to(entry, item_state_name)) {
    IRBuilder<> builder(&entry.getEntryBlock(), entry.getEntryBlock().begin());
    AllocaInst *state =
        builder.CreateAlloca(ArrayType::get(builder.getInt8Ty(), abi::item_state_bytes));
    state->setAlignment(Align(8));
    builder.SetInsertPointPastAllocas(&entry);
    builder.CreateMemSet(state, builder.getInt8(0), abi::item_state_bytes, state->getAlign());
    call->replaceAllUsesWith(state);
    call->eraseFromParent();
  }
}

bool is_barrier(const Instruction &instruction) {
  return kernel::builtin_called_by(instruction) == builtin::group_barrier;
}

/// A barrier is idle if another barrier, or the kernel's end, comes before any access.
void drop_idle_barriers(Function &entry) {
  for (BasicBlock &block : entry) {
    const BasicBlock *next = block.getUniqueSuccessor();
    bool is_idle = isa<ReturnInst>(next ? next->front() : block.back());
    for (Instruction &instruction : make_early_inc_range(reverse(block))) {
      if (!is_barrier(instruction))
        is_idle =
            is_idle && (!instruction.mayReadOrWriteMemory() || instruction.isLifetimeStartOrEnd());
      else if (std::exchange(is_idle, true))
        instruction.eraseFromParent();
    }
  }
}

} // namespace

bool hierarchy::is_call_to(const Value &value, StringRef name) {
  const auto *call = dyn_cast<CallInst>(&value);
  return call && call->getCalledFunction() && call->getCalledFunction()->getName() == name;
}

SmallVector<CallInst *> hierarchy::calls_to(Function &entry, StringRef name) {
  SmallVector<CallInst *> calls;
  if (!entry.getParent()->getFunction(name)) return calls;
  for (Instruction &instruction : instructions(entry))
    if (is_call_to(instruction, name)) calls.push_back(cast<CallInst>(&instruction));
  return calls;
}

SmallPtrSet<const Instruction *, 32> hierarchy::find_work_item_code(Function &entry) {
  SmallPtrSet<const Instruction *, 32> found;
  SmallPtrSet<const BasicBlock *, 32> seen;
  SmallVector<std::pair<BasicBlock *, unsigned>> waiting{{&entry.getEntryBlock(), 0}};
  while (!waiting.empty()) {
    auto [block, depth] = waiting.pop_back_val();
    for (Instruction &instruction : make_early_inc_range(*block)) {
      const bool begins = is_call_to(instruction, begin_name);
      const bool ends = is_call_to(instruction, end_name);
      depth += begins;
      if ((begins || ends) && depth != 1)
        instruction.eraseFromParent();
      else if (depth != 0)
        found.insert(&instruction);
      depth -= ends && depth != 0;
    }
    for (BasicBlock *next : successors(block))
      if (seen.insert(next).second) waiting.emplace_back(next, depth);
  }
  return found;
}

Value *hierarchy::allocate_group_memory(Function &entry, std::uint64_t bytes, Align alignment) {
  IRBuilder<> builder(entry.getContext());
  builder.SetInsertPointPastAllocas(&entry);
  return builder.CreateCall(kernel::declare(*entry.getParent(), builtin::group_memory),
                            {builder.getInt64(std::max<std::uint64_t>(bytes, 1)),
                             builder.getInt64(alignment.value()), builder.getInt32(0)});
}

bool is_hierarchy_builtin(const Function &function) {
  return is_contained(
      {group_scope_name, begin_name, end_name, share_name, own_copy_name, item_state_name},
      function.getName());
}

bool is_hierarchical(const Module &kernel) { return kernel.getFunction(group_scope_name); }

void lower_hierarchy(Function &entry) {
  if (none_of(*entry.getParent(), is_hierarchy_builtin)) return;
  hoist_item_state(entry);
  const bool is_hierarchical = erase_calls(entry, group_scope_name);
  if (is_hierarchical) {
    place_group_variables(entry);
    confine_group_effects(entry);
    for (const auto [site, call] : enumerate(kernel::calls_to(entry, builtin::group_memory)))
      call->setArgOperand(2, ConstantInt::get(call->getArgOperand(2)->getType(), site));
  }
  for (const StringRef name : {begin_name, end_name, share_name, own_copy_name})
    erase_calls(entry, name);
  allocate_item_state(entry);
  simplifier().run(entry);
  if (is_hierarchical) drop_idle_barriers(entry);
}

} // namespace sheaf::extract
