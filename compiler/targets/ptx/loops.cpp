// Loops: unrolls small loops that read global memory, so that several loads are in flight at once.
//
// LLVM does so only where the trip count is cheap to work out, which leaves out the usual
//   for (int i = first + lane; i < min(first + chunk, n); i += 256)
// On a GPU a dozen instructions cost far less than waiting for each load in turn. This pass also
// unrolls the stages of a transform or a tree whole, beyond LLVM's limit on size.
//
// Needs:  loops simplified, address spaces inferred, and the unroller still to come.
// Leaves: `llvm.loop.unroll.count` on the loops that LLVM would have passed over.
#include "compiler/targets/ptx/loops.hpp"

#include "compiler/targets/ptx/steps.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/Transforms/Utils/LoopUtils.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

using namespace llvm;

namespace sheaf::targets::ptx {
namespace {

constexpr unsigned copies = 4;
constexpr unsigned most_instructions = 40;
constexpr unsigned copies_if_stacked = 8, most_stacked_instructions = 150;
constexpr unsigned most_stages = 16;
constexpr unsigned most_staged_instructions = 2000;

bool is_small_and_waits_for_memory(const Loop &loop) {
  unsigned size = 0;
  bool loads = false;
  for (const BasicBlock *block : loop.blocks())
    for (const Instruction &instruction : *block) {
      if (const auto *call = dyn_cast<CallBase>(&instruction); call && call->isConvergent())
        return false;
      if (const auto *load = dyn_cast<LoadInst>(&instruction))
        loads |= load->isSimple() && load->getPointerAddressSpace() == global_space;
      ++size;
    }
  return loads && size <= most_instructions;
}

/// Stacked groups are few threads with long loops, and so have registers to spare.
bool only_reads(const Loop &loop) {
  unsigned size = 0;
  bool loads = false;
  for (const BasicBlock *block : loop.blocks())
    for (const Instruction &instruction : *block) {
      if (instruction.mayWriteToMemory()) return false;
      loads |= instruction.hasMetadata(LLVMContext::MD_invariant_load);
      ++size;
    }
  return loads && size <= most_stacked_instructions;
}

/// A loop whose counter doubles or halves. Unrolled, its strides and divisors are powers of two.
bool has_few_stages(const Loop &loop, ScalarEvolution &evolution) {
  unsigned size = 0;
  for (const BasicBlock *block : loop.blocks()) size += block->size();
  const unsigned trips = evolution.getSmallConstantTripCount(&loop);
  return trips != 0 && trips <= most_stages && trips * size <= most_staged_instructions &&
         !loop.getInductionVariable(evolution);
}

/// A grid-stride loop often runs once, and would then pay for a division and gain nothing.
bool divides_by_variable(const SCEV *count) {
  return SCEVExprContains(count, [](const SCEV *part) {
    const auto *division = dyn_cast<SCEVUDivExpr>(part);
    return division && !isa<SCEVConstant>(division->getRHS());
  });
}

} // namespace

PreservedAnalyses request_unrolling::run(Function &entry, FunctionAnalysisManager &analyses) {
  auto &evolution = analyses.getResult<ScalarEvolutionAnalysis>(entry);
  const auto &costs = analyses.getResult<TargetIRAnalysis>(entry);
  for (Loop *loop : analyses.getResult<LoopAnalysis>(entry).getLoopsInPreorder()) {
    const BasicBlock *before = loop->getLoopPredecessor();
    if (!before || !loop->isInnermost() || hasUnrollTransformation(loop) != TM_Unspecified)
      continue;
    if (has_few_stages(*loop, evolution)) {
      addStringMetadataToLoop(loop, "llvm.loop.unroll.count",
                              evolution.getSmallConstantTripCount(loop));
      continue;
    }
    if (entry.hasFnAttribute(stacks_groups_attribute) && only_reads(*loop)) {
      addStringMetadataToLoop(loop, "llvm.loop.unroll.count", copies_if_stacked);
      continue;
    }
    if (!is_small_and_waits_for_memory(*loop)) continue;
    const SCEV *count = evolution.getBackedgeTakenCount(loop);
    const unsigned most = evolution.getSmallConstantMaxTripCount(loop);
    if (isa<SCEVCouldNotCompute>(count) || divides_by_variable(count) ||
        (most != 0 && most < 2 * copies))
      continue;
    if (SCEVExpander(evolution, "trips")
            .isHighCostExpansion(count, loop, SCEVCheapExpansionBudget, &costs,
                                 before->getTerminator()))
      addStringMetadataToLoop(loop, "llvm.loop.unroll.count", copies);
  }
  return PreservedAnalyses::all();
}

} // namespace sheaf::targets::ptx
