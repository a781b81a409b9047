// Switches: one that only chooses among a few values becomes selects.
//
// The back end would make it an indirect jump, and a warp would take each of its cases in turn.
//   switch (%x) { case 1: %y = 5; default: %y = 7; }   =>   %y = select (%x == 1), 5, 7
//
// Needs: optimisation done, since the optimiser turns such selects back into a switch.
#include "compiler/targets/ptx/steps.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace sheaf::targets::ptx {
namespace {

constexpr unsigned most_selects = 32;

/// The block from which `target`, a successor of the switch, enters the block where the cases meet.
BasicBlock *way_in(SwitchInst &choice, BasicBlock *target) {
  const bool only_passes_on = target->size() == 1 && target->getSingleSuccessor() &&
                              target->getUniquePredecessor() == choice.getParent();
  return only_passes_on ? target : choice.getParent();
}

BasicBlock *destination_of(SwitchInst &choice, BasicBlock *target) {
  return way_in(choice, target) == target ? target->getSingleSuccessor() : target;
}

void choose_by_selects(SwitchInst &choice) {
  if (choice.getNumCases() == 0) return;
  BasicBlock *const block = choice.getParent();
  BasicBlock *const usual = choice.defaultDestUnreachable()
                                ? choice.case_begin()->getCaseSuccessor()
                                : choice.getDefaultDest();
  BasicBlock *const join = destination_of(choice, usual);
  if (join == block || choice.getNumCases() * range_size(join->phis()) > most_selects ||
      any_of(choice.cases(), [&](const SwitchInst::CaseHandle &each) {
        return destination_of(choice, each.getCaseSuccessor()) != join;
      }))
    return;

  IRBuilder<> build(&choice);
  SmallVector<Value *> chosen;
  for (const PHINode &phi : join->phis()) {
    Value *value = phi.getIncomingValueForBlock(way_in(choice, usual));
    for (const SwitchInst::CaseHandle &each : choice.cases())
      value = build.CreateSelect(
          build.CreateICmpEQ(choice.getCondition(), each.getCaseValue()),
          phi.getIncomingValueForBlock(way_in(choice, each.getCaseSuccessor())), value);
    chosen.push_back(value);
  }
  for (BasicBlock *const target : successors(block)) target->removePredecessor(block, true);
  for (auto [phi, value] : zip_equal(join->phis(), chosen)) phi.addIncoming(value, block);
  build.CreateBr(join);
  choice.eraseFromParent();
}

} // namespace

void flatten_switches(Function &entry) {
  const SmallVector<SwitchInst *> choices = instructions_of<SwitchInst>(entry);
  for (SwitchInst *const choice : choices) choose_by_selects(*choice);
  if (!choices.empty()) EliminateUnreachableBlocks(entry);
}

} // namespace sheaf::targets::ptx
