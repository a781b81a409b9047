// Code from GPUs sometimes lets all work-items of a row run `x += y` on one place, and counts on
// their doing so in step: all read the old value, and then all write the same new one.
#include "compiler/spmd/steps.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Instructions.h>

using namespace llvm;

namespace sheaf::spmd {
namespace {

bool is_shared_update(const Instruction &instruction, const shape_analysis &shapes) {
  const auto *store = dyn_cast<StoreInst>(&instruction);
  const auto *change = store ? dyn_cast<Instruction>(store->getValueOperand()) : nullptr;
  if (!change || !shapes[change].is_uniform()) return false;
  const Value *place = store->getPointerOperand();
  // Private variables look uniform until they are spread.
  return !isa<AllocaInst>(getUnderlyingObject(place)) &&
         any_of(change->operands(), [&](const Value *operand) {
           return isa<LoadInst>(operand) && getLoadStorePointerOperand(operand) == place;
         });
}

bool has_shared_update(const region &area, const shape_analysis &shapes) {
  return !area.divergent && any_of(area.nodes, [&](const node &each) {
    if (each.mask_source != 0) return false;
    if (each.inner) return has_shared_update(*each.inner, shapes);
    return any_of(*each.block,
                  [&](const Instruction &one) { return is_shared_update(one, shapes); });
  });
}

} // namespace

bool all_lanes_update_one_place(const shape_analysis &shapes) {
  return has_shared_update(shapes.plan().body(), shapes);
}

} // namespace sheaf::spmd
