// Alignment tests: keeps them out of the loops that feed tensor cores.
//
// A joint matrix may lie anywhere, so each load branches on `is_aligned`. Loads cannot be issued
// across such a branch, and would wait for one another.
//
// `lower_alignment_tests` tests the array's start and each offset apart, and drops the
// offsets that are known to be multiples. That leaves one test for all of an array's tiles:
//   is_aligned(%a + 32 * %k, %stride, 4)    =>    (%a | %stride) & 3 == 0
// `hoist_alignment_tests` then gives the loop a copy for when all such tests pass. LLVM would not:
// it cannot tell that all threads take the same copy.
//
// Needs: address spaces inferred, because nothing is known of the bits of a converted pointer.
#include "compiler/kernel/builtins.hpp"
#include "compiler/kernel/loop_analyses.hpp"
#include "compiler/targets/ptx/steps.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/Utils/Local.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/LoopSimplify.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace sheaf::targets::ptx {
namespace {

/// Whether the value comes from the closure by arithmetic alone.
bool is_same_for_all_threads(const Value *value, const Function &entry, unsigned depth = 12) {
  if (isa<Constant, Argument>(value)) return true;
  if (const auto *load = dyn_cast<LoadInst>(value))
    return load->getPointerOperand()->stripInBoundsConstantOffsets() == entry.getArg(1);
  return depth != 0 && isa<BinaryOperator, CastInst, ICmpInst, FreezeInst>(value) &&
         all_of(cast<User>(value)->operand_values(), [&](const Value *operand) {
           return is_same_for_all_threads(operand, entry, depth - 1);
         });
}

bool multiplies_tiles(const Loop &loop) {
  return any_of(loop.blocks(), [](const BasicBlock *block) {
    return any_of(*block, [](const Instruction &each) {
      const auto *call = dyn_cast<IntrinsicInst>(&each);
      return call && call->getCalledFunction()->getName().starts_with("llvm.nvvm.mma.");
    });
  });
}

/// The branches on low bits that the whole launch decides once, each with its outcome for zeros.
MapVector<BranchInst *, bool> expected_outcomes(const Loop &loop) {
  MapVector<BranchInst *, bool> outcomes;
  for (BasicBlock *block : loop.blocks()) {
    auto *branch = dyn_cast<BranchInst>(block->getTerminator());
    CmpPredicate predicate;
    if (branch && branch->isConditional() &&
        match(branch->getCondition(),
              m_ICmp(predicate, m_And(m_Value(), m_LowBitMask()), m_Zero())) &&
        loop.isLoopInvariant(branch->getCondition()) &&
        is_same_for_all_threads(branch->getCondition(), *block->getParent()))
      outcomes[branch] = predicate == ICmpInst::ICMP_EQ;
  }
  return outcomes;
}

/// The loop is left with constant branches, and its copy takes all other cases.
void specialise(Loop &loop, const MapVector<BranchInst *, bool> &outcomes,
                DominatorTree &dominators, LoopInfo &loops) {
  formLCSSARecursively(loop, dominators, &loops, nullptr);
  BasicBlock *choice = loop.getLoopPreheader();
  BasicBlock *before = SplitBlock(choice, choice->getTerminator(), &dominators, &loops);
  ValueToValueMapTy copies;
  SmallVector<BasicBlock *> blocks;
  const Loop *general =
      cloneLoopWithPreheader(before, choice, &loop, copies, "", &loops, &dominators, blocks);
  remapInstructionsInBlocks(blocks, copies);
  SmallVector<Loop::Edge> exits;
  loop.getExitEdges(exits);
  for (const auto &[inside, outside] : exits)
    for (PHINode &result : outside->phis()) {
      Value *own = result.getIncomingValueForBlock(inside), *copy = copies.lookup(own);
      result.addIncoming(copy ? copy : own, cast<BasicBlock>(copies[inside]));
    }

  IRBuilder<> build(choice->getTerminator());
  SmallVector<Value *> passes;
  for (const auto &[branch, outcome] : outcomes) {
    Value *condition = build.CreateFreeze(branch->getCondition());
    passes.push_back(outcome ? condition : build.CreateNot(condition));
    branch->setCondition(build.getInt1(outcome));
  }
  replace(*choice->getTerminator(),
          build.CreateCondBr(build.CreateAnd(passes), before, general->getLoopPreheader()));
  dominators.recalculate(*choice->getParent());
}

/// Null unless the pointer moves in a loop, by multiples of `alignment`.
Value *first_value_of(Value *pointer, Align alignment, ScalarEvolution &evolution) {
  auto *moving = dyn_cast<PHINode>(pointer);
  const auto *steps = moving ? dyn_cast<SCEVAddRecExpr>(evolution.getSCEV(moving)) : nullptr;
  if (!steps || steps->getLoop()->getHeader() != moving->getParent() ||
      evolution.getMinTrailingZeros(steps->getStepRecurrence(evolution)) < Log2(alignment))
    return nullptr;
  const BasicBlock *before = steps->getLoop()->getLoopPredecessor();
  return before ? moving->getIncomingValueForBlock(before) : nullptr;
}

Value *test_alignment(CallInst &call, ScalarEvolution &evolution) {
  const Align alignment(kernel::constant_argument(call, 2));
  IRBuilder<> build(&call);
  Type *word = build.getInt32Ty();
  Value *bits = build.CreateTrunc(call.getArgOperand(1), word);
  for (Value *start = call.getArgOperand(0);;) {
    if (auto *step = dyn_cast<GEPOperator>(start)) {
      Value *offset = emitGEPOffset(&build, call.getDataLayout(), step, true);
      if (evolution.getMinTrailingZeros(evolution.getSCEV(offset)) < Log2(alignment))
        bits = build.CreateOr(bits, build.CreateZExtOrTrunc(offset, word));
      start = step->getPointerOperand();
    } else if (auto *converted = dyn_cast<AddrSpaceCastOperator>(start)) {
      start = converted->getPointerOperand();
    } else if (Value *first = first_value_of(start, alignment, evolution)) {
      start = first;
    } else {
      bits = build.CreateOr(bits, build.CreatePtrToInt(start, word));
      return build.CreateIsNull(build.CreateAnd(bits, alignment.value() - 1));
    }
  }
}

} // namespace

void lower_alignment_tests(Function &entry) {
  if (kernel::calls_to(entry, kernel::builtin::is_aligned).empty()) return;
  removeUnreachableBlocks(entry);
  kernel::loop_analyses analyses(entry);
  for (CallInst *call : kernel::calls_to(entry, kernel::builtin::is_aligned))
    replace(*call, test_alignment(*call, analyses.evolution));
}

void hoist_alignment_tests(Function &entry) {
  DominatorTree dominators(entry);
  LoopInfo loops(dominators);
  bool has_changed = false;
  for (Loop *loop : loops.getLoopsInPreorder()) {
    if (!loop->isInnermost() || !multiplies_tiles(*loop) || expected_outcomes(*loop).empty())
      continue;
    simplifyLoop(loop, &dominators, &loops, nullptr, nullptr, nullptr, false);
    const auto outcomes = expected_outcomes(*loop);
    if (!loop->isLoopSimplifyForm() || !loop->isSafeToClone() || outcomes.empty()) continue;
    specialise(*loop, outcomes, dominators, loops);
    has_changed = true;
  }
  if (!has_changed) return;
  removeUnreachableBlocks(entry);
  for (BasicBlock &block : make_early_inc_range(entry)) MergeBlockIntoPredecessor(&block);
}

} // namespace sheaf::targets::ptx
