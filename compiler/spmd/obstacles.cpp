// Finds what would make a kernel wrong, or impossible to express, if its work-items ran in step.
#include "compiler/spmd/steps.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;

namespace sheaf::spmd {
namespace {

bool has_vector_form(Type *type) {
  if (type->isStructTy()) return all_of(type->subtypes(), VectorType::isValidElementType);
  return type->isVoidTy() || VectorType::isValidElementType(type);
}

/// Whether the block lies under a test such as `id == 0`, which only a batch's first lane passes.
/// Scalar code would not have run the other lanes yet either.
bool runs_first_lane_only(const BasicBlock *block, const shape_analysis &shapes) {
  const DominatorTree &dominators = shapes.plan().dominators();
  for (const DomTreeNode *above = dominators[block]; above; above = above->getIDom()) {
    const auto *branch = dyn_cast<BranchInst>(above->getBlock()->getTerminator());
    const auto *test =
        branch && branch->isConditional() ? dyn_cast<ICmpInst>(branch->getCondition()) : nullptr;
    if (!test || !test->isEquality()) continue;
    const shape id = shapes[test->getOperand(0)];
    const BasicBlock *equal = branch->getSuccessor(test->getPredicate() == CmpInst::ICMP_NE);
    if (id.stride == 1 && !id.guarded &&
        PatternMatch::match(test->getOperand(1), PatternMatch::m_Zero()) &&
        isKnownNonNegative(test->getOperand(0), test->getDataLayout()) &&
        dominators.dominates(BasicBlockEdge(above->getBlock(), equal), block))
      return true;
  }
  return false;
}

/// A lane that spins holds back the lanes beside it, and may be waiting for one of those lanes.
const Loop *find_deadlock(const region &area, bool lanes_held_back, const shape_analysis &shapes) {
  for (const node &current : area.nodes) {
    if (!current.inner) continue;
    const bool held_back = lanes_held_back || current.waiting.any() || current.inner->divergent;
    if (held_back && may_wait(*current.inner->loop, shapes.plan().dominators()) &&
        !runs_first_lane_only(current.block, shapes))
      return current.inner->loop;
    if (const Loop *inner = find_deadlock(*current.inner, held_back, shapes)) return inner;
  }
  return nullptr;
}

} // namespace

std::optional<obstacle> find_obstacle(const shape_analysis &shapes) {
  for (const BasicBlock *block : shapes.plan().blocks())
    for (const Instruction &instruction : *block) {
      if (instruction.isTerminator() || shapes[&instruction].is_uniform()) continue;
      SmallVector<Type *> types{instruction.getType()};
      for (const Value *operand : instruction.operand_values())
        if (!operand->getType()->isMetadataTy()) types.push_back(operand->getType());
      for (Type *type : types)
        if (!has_vector_form(type)) {
          std::string reason;
          raw_string_ostream(reason) << "a value of type '" << *type << "' has no vector form";
          return obstacle{reason, instruction.getDebugLoc()};
        }
    }
  if (const Loop *loop = find_deadlock(shapes.plan().body(), false, shapes))
    return obstacle{"a loop waits on an atomic, which could deadlock work-items that run in step",
                    loop->getStartLoc()};
  return std::nullopt;
}

DebugLoc place_of_private_memory(const Function &item) {
  DebugLoc place;
  std::uint64_t most = 0;
  for (const Instruction &instruction : instructions(item)) {
    const Value *address = getLoadStorePointerOperand(&instruction);
    const auto *variable = address ? dyn_cast<AllocaInst>(getUnderlyingObject(address)) : nullptr;
    if (!variable || !instruction.getDebugLoc()) continue;
    const std::uint64_t bytes =
        variable->getAllocationSize(item.getDataLayout()).value_or(TypeSize::getZero());
    if (bytes <= most) continue;
    most = bytes;
    place = instruction.getDebugLoc();
  }
  return place;
}

} // namespace sheaf::spmd
