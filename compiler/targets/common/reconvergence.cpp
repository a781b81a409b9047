#include "compiler/targets/common/reconvergence.hpp"

#include "compiler/kernel/builtins.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Instructions.h>

using namespace llvm;
using sheaf::kernel::builtin;

namespace sheaf::targets {
namespace {

/// Another barrier ends the search. So does what may release a lock, since its holder must not stop
/// while the next work-item spins.
bool ends_search(const Instruction &instruction) {
  const auto *call = dyn_cast<CallInst>(&instruction);
  return instruction.isAtomic() || instruction.isVolatile() || (call && call->isConvergent());
}

enum class stretch { blocked, idle, reads };

/// What lies between the start of `from` and `barrier`.
stretch stretch_between(BasicBlock &from, const CallInst &barrier) {
  stretch found = stretch::idle;
  SetVector<BasicBlock *> blocks;
  blocks.insert(&from);
  for (std::size_t next = 0; next < blocks.size(); ++next) {
    BasicBlock *const block = blocks[next];
    for (const Instruction &each : *block) {
      if (&each == &barrier) break;
      if (ends_search(each)) return stretch::blocked;
      if (isa<LoadInst>(each)) found = stretch::reads;
    }
    if (block != barrier.getParent()) blocks.insert_range(successors(block));
  }
  return found;
}

} // namespace

void add_reconvergence(Function &kernel) {
  const auto barriers = kernel::calls_to(kernel, builtin::sub_group_barrier);
  if (barriers.empty()) return;
  const DominatorTree before(kernel);
  const PostDominatorTree after(kernel);
  const LoopInfo loops(before);
  SmallVector<std::pair<BasicBlock *, CallInst *>> places;
  for (CallInst *barrier : barriers) {
    BasicBlock *const own = barrier->getParent();
    for (const DomTreeNode *node = before[own]; node && node->getIDom(); node = node->getIDom()) {
      BasicBlock *const block = node->getBlock();
      if (!after.dominates(own, block) || loops.getLoopFor(block) != loops.getLoopFor(own))
        continue;
      const stretch between = stretch_between(*block, *barrier);
      if (between == stretch::blocked) break;
      if (between == stretch::reads) places.emplace_back(block, barrier);
    }
  }
  for (const auto &[block, barrier] : places)
    barrier->clone()->insertBefore(block->getFirstInsertionPt());
}

} // namespace sheaf::targets
