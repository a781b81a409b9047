// Barriers: a barrier orders only local memory, if no global memory has been touched since the
// last.
//
// The last barrier has then ordered all that came before. On a GPU, each kind of memory has a fence
// of its own, and the global one is slow.
//
// Before:
//   store global;  barrier(local, global);  store local;  barrier(local, global)
// After:
//   store global;  barrier(local, global);  store local;  barrier(local)
//
// Needs: address spaces assigned, and atomics selected.
#include "compiler/targets/spirv/instructions.hpp"
#include "compiler/targets/spirv/steps.hpp"

#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/IR/CFG.h>

using namespace llvm;

namespace sheaf::targets::spirv {
namespace {

enum barrier_operand : unsigned { who_waits, how_far, what_is_ordered };

bool calls(const Instruction &instruction, StringRef name) {
  const auto *call = dyn_cast<CallInst>(&instruction);
  return call && call->getCalledOperand()->getName().contains(name);
}

bool is_for_work_group(const Instruction &barrier, barrier_operand which) {
  return cast<ConstantInt>(barrier.getOperand(which))->equalsInt(to_underlying(scope::work_group));
}

bool is_group_barrier(const Instruction &instruction) {
  return calls(instruction, "ControlBarrier") && is_for_work_group(instruction, who_waits);
}

bool may_touch_global_memory(const Instruction &instruction) {
  const auto *call = dyn_cast<CallInst>(&instruction);
  if (calls(instruction, "MemoryBarrier") || (call && !call->getCalledFunction()->isDeclaration()))
    return true;
  return instruction.mayReadOrWriteMemory() &&
         any_of(instruction.operand_values(), [](const Value *operand) {
           const auto *pointer = dyn_cast<PointerType>(operand->getType());
           return pointer &&
                  is_contained({global_space, generic_space}, pointer->getAddressSpace());
         });
}

bool follows_global_access(const Instruction &barrier) {
  SmallPtrSet<const BasicBlock *, 16> seen;
  SmallVector<const Instruction *> ends{&barrier};
  while (!ends.empty()) {
    const BasicBlock *block = ends.back()->getParent();
    const Instruction *earlier = ends.pop_back_val()->getPrevNode();
    for (; earlier && !is_group_barrier(*earlier); earlier = earlier->getPrevNode())
      if (may_touch_global_memory(*earlier)) return true;
    if (earlier) continue;
    if (block->isEntryBlock() && block->getParent()->getName() != abi::spirv_entry) return true;
    for (const BasicBlock *before : predecessors(block))
      if (seen.insert(before).second) ends.push_back(before->getTerminator());
  }
  return false;
}

} // namespace

void narrow_barriers(Function &entry) {
  for (CallInst *call : instructions_of<CallInst>(entry)) {
    if (!is_group_barrier(*call) || !is_for_work_group(*call, how_far) ||
        follows_global_access(*call))
      continue;
    const auto *semantics = cast<ConstantInt>(call->getArgOperand(what_is_ordered));
    call->setArgOperand(
        what_is_ordered,
        ConstantInt::get(semantics->getType(), semantics->getZExtValue() & ~orders_global_memory));
  }
}

} // namespace sheaf::targets::spirv
