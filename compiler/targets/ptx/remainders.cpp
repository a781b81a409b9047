// Remainders: writes out a loop of at most seven trips, such as what is left of an unrolled one.
//
// In a loop each trip waits for its own loads, and a loop over a small window or a short row spends
// most of its time in its remainder. The bits of the count choose among runs of trips.
//   do body while (--n)   =>   if (n & 4) body, body, body, body
//                              if (n & 2) body, body
//                              if (n & 1) body
//
// Needs: optimisation done.
#include "compiler/kernel/loop_analyses.hpp"
#include "compiler/targets/ptx/steps.hpp"
#include "compiler/targets/ptx/trip_copier.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/LoopSimplify.h>
#include <llvm/Transforms/Utils/LoopUtils.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

#include <bit>

using namespace llvm;

namespace sheaf::targets::ptx {
namespace {

constexpr unsigned most_trips = 7, most_instructions = 200;

struct short_loop {
  BasicBlock *body, *before, *after;
  Value *trips;
  unsigned longest_run;
};

/// A copy of a loop must not repeat a barrier under a test, nor a scope of `noalias`.
bool can_be_copied(const BasicBlock &body) {
  return none_of(body, [](const Instruction &each) {
    const auto *const call = dyn_cast<CallBase>(&each);
    return call && (call->isConvergent() || isa<NoAliasScopeDeclInst>(call));
  });
}

std::optional<short_loop> as_short(Loop &loop, kernel::loop_analyses &known) {
  BasicBlock &body = *loop.getHeader();
  if (loop.getNumBlocks() != 1 || !can_be_copied(body)) return std::nullopt;
  const unsigned most = known.evolution.getSmallConstantMaxTripCount(&loop);
  const SCEV *const repeats = known.evolution.getBackedgeTakenCount(&loop);
  if (most < 2 || most > most_trips || isa<SCEVCouldNotCompute, SCEVConstant>(repeats) ||
      most * body.size() > most_instructions)
    return std::nullopt;

  simplifyLoop(&loop, &known.dominators, &known.loops, &known.evolution, nullptr, nullptr, false);
  formLCSSA(loop, known.dominators, &known.loops, &known.evolution);
  BasicBlock *const before = loop.getLoopPreheader(), *const after = loop.getExitBlock();
  const SCEV *const trips = known.evolution.getAddExpr(
      known.evolution.getTruncateOrZeroExtend(repeats, Type::getInt32Ty(body.getContext())),
      known.evolution.getOne(Type::getInt32Ty(body.getContext())));
  SCEVExpander expander(known.evolution, "trips");
  if (!before || !after || !expander.isSafeToExpandAt(trips, before->getTerminator()))
    return std::nullopt;
  return short_loop{&body, before, after,
                    expander.expandCodeFor(trips, nullptr, before->getTerminator()),
                    std::bit_floor(most)};
}

void write_out(const short_loop &loop) {
  BasicBlock &body = *loop.body;
  const auto new_block = [&](StringRef name) {
    return BasicBlock::Create(body.getContext(), name, body.getParent(), &body);
  };
  // The body's phis, and then the results, which some run is sure to set.
  SmallVector<Value *> values;
  for (const PHINode &phi : body.phis())
    values.push_back(phi.getIncomingValueForBlock(loop.before));
  const std::size_t carried = values.size();
  for (const PHINode &result : loop.after->phis())
    values.push_back(PoisonValue::get(result.getType()));

  IRBuilder<> build(new_block("runs"));
  loop.before->getTerminator()->replaceSuccessorWith(&body, build.GetInsertBlock());
  trip_copier copier(body);
  for (unsigned length = loop.longest_run; length != 0; length /= 2) {
    BasicBlock *const ask = build.GetInsertBlock(), *const run = new_block("run");
    BasicBlock *const join = new_block("ran");
    build.CreateCondBr(build.CreateIsNotNull(build.CreateAnd(loop.trips, length)), run, join);
    copier.add_trips(*run, {values.begin(), values.begin() + carried}, length);
    BranchInst::Create(join, run);

    SmallVector<Value *> changed = copier.next_values();
    for (const PHINode &result : loop.after->phis())
      changed.push_back(copier.latest(result.getIncomingValueForBlock(&body)));
    build.SetInsertPoint(join);
    for (auto [value, after_run] : zip_equal(values, changed)) {
      PHINode *const either = build.CreatePHI(value->getType(), 2);
      either->addIncoming(value, ask);
      either->addIncoming(after_run, run);
      value = either;
    }
  }
  build.CreateBr(loop.after);
  for (auto [result, value] : zip_equal(loop.after->phis(), drop_begin(values, carried)))
    result.addIncoming(value, build.GetInsertBlock());
  for (PHINode &phi : body.phis()) phi.removeIncomingValue(loop.before, false);
  DeleteDeadBlock(&body, nullptr, true);
}

} // namespace

void write_out_remainders(Function &entry) {
  SmallVector<short_loop> found;
  {
    kernel::loop_analyses known(entry);
    for (Loop *const loop : known.loops.getLoopsInPreorder())
      if (const auto each = as_short(*loop, known)) found.push_back(*each);
  }
  for (const short_loop &loop : found) write_out(loop);
}

} // namespace sheaf::targets::ptx
