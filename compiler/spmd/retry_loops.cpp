// Moves each loop that only retries a compare-exchange into a function that runs lane by lane.
//
//   old = cell.load();
//   while (!cell.compare_exchange_weak(old, f(old))) {}
//
// Such a loop goes round only because another work-item has made progress, so it waits for nobody,
// and need not keep its kernel scalar. Lanes that ran it in step would spoil each other's attempts.
//
// Needs: canonical form, which it leaves too.
#include "compiler/spmd/steps.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/CodeExtractor.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace sheaf::spmd {
namespace {

constexpr StringLiteral lane_by_lane_attribute = "spmd-lane-by-lane";

const Value *without_casts(const Value *value) {
  while (isa<BitCastInst, FreezeInst, PtrToIntInst, IntToPtrInst>(value))
    value = cast<Instruction>(value)->getOperand(0);
  return value;
}

/// Null unless the loop has one exchange, and besides it only reads memory.
const AtomicCmpXchgInst *only_exchange_in(const Loop &loop) {
  const AtomicCmpXchgInst *found = nullptr;
  for (const BasicBlock *block : loop.blocks())
    for (const Instruction &each : *block) {
      if (!found && isa<AtomicCmpXchgInst>(each))
        found = cast<AtomicCmpXchgInst>(&each);
      else if (each.mayHaveSideEffects() && !isa<LoadInst>(each))
        return nullptr;
    }
  return found;
}

/// Whether each attempt expects what the cell held just before, and not some awaited value.
bool expects_latest_value(const AtomicCmpXchgInst &exchange, const Loop &loop) {
  const Value *expected = without_casts(exchange.getCompareOperand());
  if (const auto *carried = dyn_cast<PHINode>(expected);
      carried && carried->getParent() == loop.getHeader())
    expected = without_casts(carried->getIncomingValueForBlock(loop.getLoopLatch()));
  if (const auto *load = dyn_cast<LoadInst>(expected))
    return loop.contains(load) && load->getPointerOperand() == exchange.getPointerOperand();
  return match(expected, m_ExtractValue<0>(m_Specific(&exchange)));
}

/// Whether the branch stays in the loop only if the exchange has failed.
bool leaves_on_success(const BranchInst &branch, const AtomicCmpXchgInst &exchange,
                       const Loop &loop) {
  const bool leaves_if_true = !loop.contains(branch.getSuccessor(0));
  const Value *condition = branch.getCondition();
  if (match(condition, m_ExtractValue<1>(m_Specific(&exchange)))) return leaves_if_true;
  CmpPredicate test;
  return match(condition, m_c_ICmp(test, m_ExtractValue<0>(m_Specific(&exchange)),
                                   m_Specific(exchange.getCompareOperand()))) &&
         test == (leaves_if_true ? CmpInst::ICMP_EQ : CmpInst::ICMP_NE);
}

bool only_retries(const Loop &loop, const DominatorTree &dominators) {
  const AtomicCmpXchgInst *exchange = loop.isInnermost() ? only_exchange_in(loop) : nullptr;
  if (!exchange || !loop.isLoopInvariant(exchange->getPointerOperand()) ||
      !expects_latest_value(*exchange, loop))
    return false;
  return any_of(loop.blocks(), [&](const BasicBlock *block) {
    return loop.isLoopExiting(block) && dominators.dominates(block, loop.getLoopLatch()) &&
           leaves_on_success(*cast<BranchInst>(block->getTerminator()), *exchange, loop);
  });
}

/// An outer loop could wait on what this one finds, which a call would hide.
bool tells_nothing(const Loop &loop) {
  const BasicBlock *exit = loop.getUniqueExitBlock();
  return exit && exit->phis().empty();
}

} // namespace

bool runs_lane_by_lane(const Instruction &instruction) {
  const auto *call = dyn_cast<CallInst>(&instruction);
  return call && call->hasFnAttr(lane_by_lane_attribute);
}

void separate_retry_loops(Function &item, pass_runner &passes) {
  if (none_of(instructions(item), IsaPred<AtomicCmpXchgInst>)) return;
  std::vector<std::vector<BasicBlock *>> bodies;
  {
    const DominatorTree dominators(item);
    const LoopInfo loops(dominators);
    for (const Loop *loop : loops.getLoopsInPreorder())
      if (only_retries(*loop, dominators) && (loop->isOutermost() || tells_nothing(*loop)))
        bodies.push_back(loop->getBlocks());
  }
  if (bodies.empty()) return;
  for (const std::vector<BasicBlock *> &body : bodies)
    if (Function *retry = CodeExtractor(body).extractCodeRegion(CodeExtractorAnalysisCache(item)))
      retry->addFnAttr(lane_by_lane_attribute);
  prepare(item, passes);
}

} // namespace sheaf::spmd
