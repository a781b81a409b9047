// Loop exits: gives each half of a loop's `&&` or `||` a branch of its own again.
//
// One half is often a counter, the same in all work-items. A driver that vectorises keeps that one
// scalar, unless it has been merged with the other.
//   br (select %a, %b, false), %body, %exit    =>    br %a, %second, %exit
//                                                  second:
//                                                    br %b, %body, %exit
#include "compiler/targets/spirv/steps.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace sheaf::targets::spirv {
namespace {

/// A driver would merge the halves again if it found the second block empty. LLVM's `sink` is no
/// use here: it also moves values past barriers, and Intel's CPU driver then crashes.
void move_what_only_rest_needs(BasicBlock &header, BasicBlock &rest) {
  for (Instruction &each : make_early_inc_range(drop_begin(reverse(header)))) {
    const auto *const call = dyn_cast<CallInst>(&each);
    if (isa<PHINode>(each) || each.mayHaveSideEffects() || (call && call->isConvergent())) return;
    const auto is_in_rest = [&](const User *user) {
      return cast<Instruction>(user)->getParent() == &rest;
    };
    if (all_of(each.users(), is_in_rest)) each.moveBefore(rest.begin());
  }
}

} // namespace

void split_loop_exits(Function &entry) {
  const DominatorTree dominators(entry);
  const LoopInfo loops(dominators);
  for (const Loop *loop : loops.getLoopsInPreorder()) {
    BasicBlock *const header = loop->getHeader();
    auto *const branch = dyn_cast<BranchInst>(header->getTerminator());
    if (!branch || !branch->isConditional() || !loop->isLoopExiting(header)) continue;
    const bool leaves_if_true = !loop->contains(branch->getSuccessor(0));
    Value *const both = branch->getCondition(), *first = nullptr, *second = nullptr;
    if (!(leaves_if_true ? match(both, m_LogicalOr(m_Value(first), m_Value(second)))
                         : match(both, m_LogicalAnd(m_Value(first), m_Value(second)))) ||
        !isa<Instruction>(both) || !both->hasOneUse())
      continue;

    BasicBlock *const exit = branch->getSuccessor(leaves_if_true ? 0 : 1);
    BasicBlock *const rest = header->splitBasicBlock(branch);
    header->getTerminator()->eraseFromParent();
    IRBuilder<>(header).CreateCondBr(first, leaves_if_true ? exit : rest,
                                     leaves_if_true ? rest : exit);
    for (PHINode &phi : exit->phis()) phi.addIncoming(phi.getIncomingValueForBlock(rest), header);
    branch->setCondition(second);
    cast<Instruction>(both)->eraseFromParent();
    move_what_only_rest_needs(*header, *rest);
  }
}

} // namespace sheaf::targets::spirv
