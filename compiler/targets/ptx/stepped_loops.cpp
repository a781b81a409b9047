// Stepped loops: gives a small loop whose step is a variable several loads in flight at once.
//
// Grid-stride loops, and loops that step by a group's size, wait for each load in turn. An unroller
// would first divide by the step to count the trips, though many such loops run once. A comparison
// is enough to show that the next few trips will all happen.
//
// Before:                  After:
//   do body(i)               while (i + 3 * step < n) {
//   while ((i += step) < n)    body(i), body(i + step), body(i + 2 * step), body(i + 3 * step)
//                              if (!((i += 4 * step) < n)) goto done
//                            }
//                            do body(i) while ((i += step) < n)
//
// Needs: optimised code, with address spaces inferred and read-only loads marked.
#include "compiler/targets/ptx/steps.hpp"
#include "compiler/targets/ptx/trip_copier.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/LoopSimplify.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace sheaf::targets::ptx {
namespace {

constexpr unsigned few_copies = 4, many_copies = 16;
constexpr unsigned most_instructions = 40, most_instructions_for_many = 12;

/// A loop of one block that goes on while `counter + step`, perhaps extended, is below `limit`.
struct stepped_loop {
  BasicBlock *body, *before, *after;
  PHINode *counter;
  Value *step, *limit;
  CmpInst::Predicate goes_on;
};

/// Copies of the body gain only if a later one's loads can start before an earlier one has ended.
bool can_load_ahead(const BasicBlock &body) {
  bool loads = false, writes = false, loads_are_invariant = true;
  for (const Instruction &each : body) {
    if (const auto *call = dyn_cast<CallBase>(&each); call && call->isConvergent()) return false;
    if (const auto *load = dyn_cast<LoadInst>(&each);
        load && load->isSimple() && load->getPointerAddressSpace() == global_space) {
      loads = true;
      loads_are_invariant &= load->hasMetadata(LLVMContext::MD_invariant_load);
    }
    const auto *store = dyn_cast<StoreInst>(&each);
    writes |=
        each.mayWriteToMemory() && !(store && store->getPointerAddressSpace() == shared_space);
  }
  return loads && (!writes || loads_are_invariant);
}

std::optional<stepped_loop> as_stepped(const Loop &loop) {
  stepped_loop found{
      loop.getHeader(), loop.getLoopPreheader(), loop.getExitBlock(), {}, {}, {}, {}};
  const auto *branch = dyn_cast<BranchInst>(found.body->getTerminator());
  const auto *test = branch && found.after ? dyn_cast<ICmpInst>(branch->getCondition()) : nullptr;
  if (!test || !found.before) return std::nullopt;

  found.goes_on =
      branch->getSuccessor(0) == found.body ? test->getPredicate() : test->getInversePredicate();
  Value *next = test->getOperand(0);
  found.limit = test->getOperand(1);
  if (loop.isLoopInvariant(next)) {
    std::swap(next, found.limit);
    found.goes_on = CmpInst::getSwappedPredicate(found.goes_on);
  }
  if (isa<SExtInst, ZExtInst>(next)) next = cast<Instruction>(next)->getOperand(0);
  if (!loop.isLoopInvariant(found.limit) ||
      (!ICmpInst::isLT(found.goes_on) && !ICmpInst::isLE(found.goes_on)))
    return std::nullopt;

  for (PHINode &phi : found.body->phis())
    if (phi.getIncomingValueForBlock(found.body) == next &&
        (phi.getType()->isIntegerTy(32) || phi.getType()->isIntegerTy(64)) &&
        match(next, m_c_Add(m_Specific(&phi), m_Value(found.step))) &&
        loop.isLoopInvariant(found.step) && !isa<Constant>(found.step)) {
      found.counter = &phi;
      return found;
    }
  return std::nullopt;
}

/// Whether the trip that starts at `counter` is followed by `further` more. It asks that no value
/// up to the last be negative or wrap, so that every way of extending and comparing them agrees.
Value *has_further_trips(IRBuilder<> &build, const stepped_loop &loop, Value *counter,
                         unsigned further) {
  Type *const type = counter->getType();
  const APInt most_step = APInt::getSignedMaxValue(type->getIntegerBitWidth()).udiv(further);
  Value *const last =
      build.CreateAdd(counter, build.CreateMul(loop.step, ConstantInt::get(type, further)));
  return build.CreateAnd(
      {build.CreateICmpULE(loop.step, ConstantInt::get(type, most_step)),
       build.CreateIsNotNeg(build.CreateOr(counter, last)),
       build.CreateICmp(loop.goes_on, build.CreateZExt(last, loop.limit->getType()), loop.limit)});
}

/// Puts a loop with that many copies of the body ahead of the original, and updates `before`.
void run_ahead(stepped_loop &loop, unsigned copies) {
  BasicBlock &body = *loop.body;
  auto *const ask = BasicBlock::Create(body.getContext(), "ask", body.getParent(), &body);
  auto *const ahead = BasicBlock::Create(body.getContext(), "ahead", body.getParent(), &body);
  loop.before->getTerminator()->replaceSuccessorWith(&body, ask);

  IRBuilder<> build(ask);
  SmallVector<Value *> values;
  for (PHINode &phi : body.phis()) {
    PHINode *const carried = build.CreatePHI(phi.getType(), 2);
    carried->addIncoming(phi.getIncomingValueForBlock(loop.before), loop.before);
    phi.setIncomingValueForBlock(loop.before, carried);
    phi.replaceIncomingBlockWith(loop.before, ask);
    values.push_back(carried);
  }
  build.CreateCondBr(
      has_further_trips(build, loop, loop.counter->getIncomingValueForBlock(ask), copies - 1),
      ahead, &body);

  trip_copier copier(body);
  copier.add_trips(*ahead, values, copies);
  Instruction *const branch = copier.add_copy(*ahead, *body.getTerminator());
  branch->replaceSuccessorWith(&body, ask);
  branch->setMetadata(LLVMContext::MD_loop, nullptr);
  for (const auto [carried, value] : zip(ask->phis(), copier.next_values()))
    carried.addIncoming(value, ahead);
  for (PHINode &result : loop.after->phis())
    result.addIncoming(copier.latest(result.getIncomingValueForBlock(&body)), ahead);
  loop.before = ask;
}

} // namespace

void unroll_stepped_loops(Function &entry) {
  DominatorTree dominators(entry);
  LoopInfo loops(dominators);
  SmallVector<Loop *> suitable;
  for (Loop *loop : loops.getLoopsInPreorder())
    if (loop->getNumBlocks() == 1 && loop->getHeader()->size() <= most_instructions &&
        hasUnrollTransformation(loop) == TM_Unspecified && can_load_ahead(*loop->getHeader()))
      suitable.push_back(loop);
  for (Loop *loop : suitable)
    simplifyLoop(loop, &dominators, &loops, nullptr, nullptr, nullptr, false);
  for (Loop *loop : suitable) formLCSSA(*loop, dominators, &loops, nullptr);

  // The analyses go stale here, but each loop's own block is all that is asked about.
  for (const Loop *loop : suitable)
    if (auto stepped = as_stepped(*loop)) {
      if (stepped->body->size() <= most_instructions_for_many &&
          none_of(*stepped->body, [](const Instruction &each) { return each.isIntDivRem(); }))
        run_ahead(*stepped, many_copies);
      run_ahead(*stepped, few_copies);
    }
}

} // namespace sheaf::targets::ptx
