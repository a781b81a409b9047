// Latches: keeps a loop with `continue` one loop.
//
// LLVM would make each way back to the loop's start a loop of its own, one inside another. Then
// the threads of a warp would wait for each other at the end of every inner loop.
//
//   while (%more) { if (%a) continue; ...; }   =>   while (%more) { if (!%a) { ...; } marker(); }
//
// The marker keeps its block from being removed or copied.
//
// Needs: no loop simplified yet, and `drop_latch_markers` after the optimiser.
#include "compiler/targets/ptx/steps.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace sheaf::targets::ptx {
namespace {

constexpr StringLiteral marker_name = "sheaf.latch";

FunctionCallee marker_in(Module &module) {
  FunctionCallee callee =
      module.getOrInsertFunction(marker_name, Type::getVoidTy(module.getContext()));
  auto &marker = *cast<Function>(callee.getCallee());
  marker.setConvergent();
  marker.setOnlyAccessesInaccessibleMemory();
  marker.setDoesNotThrow();
  marker.setWillReturn();
  return callee;
}

} // namespace

void join_latches(Function &code) {
  DominatorTree dominators(code);
  LoopInfo loops(dominators);
  for (Loop *loop : loops.getLoopsInPreorder()) {
    SmallVector<BasicBlock *> edges;
    loop->getLoopLatches(edges);
    const SmallSetVector<BasicBlock *, 4> latches(from_range, edges);
    if (latches.size() < 2) continue;
    MDNode *const hints = loop->getLoopID();
    for (BasicBlock *each : latches)
      each->getTerminator()->setMetadata(LLVMContext::MD_loop, nullptr);
    Instruction *const back = SplitBlockPredecessors(loop->getHeader(), latches.getArrayRef(),
                                                     ".latch", &dominators, &loops)
                                  ->getTerminator();
    back->setMetadata(LLVMContext::MD_loop, hints);
    IRBuilder<>(back).CreateCall(marker_in(*code.getParent()));
  }
}

void drop_latch_markers(Function &code) {
  for (CallInst *call : instructions_of<CallInst>(code))
    if (call->getCalledOperand()->getName() == marker_name) call->eraseFromParent();
}

} // namespace sheaf::targets::ptx
