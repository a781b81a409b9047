// Address spaces: gives each pointer the narrowest space that holds all that it can point to.
//
// Generic pointers cost a test at each access on a GPU, and keep a driver from telling local memory
// from global. A pointer that was read from memory is global unless the kernel itself has stored a
// local or private pointer: all other stored pointers came from the host.
//
// Before:
//   %p = inttoptr i64 %from.closure to ptr
//   %either = select i1 %c, ptr %p, ptr %variable
// After:
//   %p = inttoptr i64 %from.closure to ptr addrspace(1)
//   %either = select i1 %c, ptr addrspace(4) (cast of %p), ptr addrspace(4) (cast of %variable)
//
// Needs:  `simplify_memory_types` done, and no constant expression.
// Leaves: no comparison of pointers, which SPIR-V 1.2 lacks, and no `freeze`, which no version of
//         SPIR-V has.
#include "compiler/targets/spirv/instructions.hpp"
#include "compiler/targets/spirv/steps.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/CFG.h>

using namespace llvm;

namespace sheaf::targets::spirv {
namespace {

/// A pointer's space, or empty while nothing is known.
using space = std::optional<unsigned>;

space join(space a, space b) {
  if (!a || !b) return a ? a : b;
  return a == b ? a : generic_space;
}

bool is_unassigned(const Value *value) {
  return value->getType()->isPointerTy() && value->getType()->getPointerAddressSpace() == 0;
}

class inference {
public:
  inference(Function &entry, unsigned of_stored_pointers)
      : m_of_stored_pointers(of_stored_pointers) {
    const ReversePostOrderTraversal order(&entry);
    for (bool changed = true; changed;) {
      changed = false;
      for (BasicBlock *block : order)
        for (Instruction &instruction : *block) {
          if (!is_unassigned(&instruction)) continue;
          const space found = derive(instruction);
          changed |= std::exchange(m_spaces[&instruction], found) != found;
        }
    }
  }

  unsigned space_of(const Value *pointer) const { return known(pointer).value_or(global_space); }

private:
  space known(const Value *pointer) const {
    if (!is_unassigned(pointer)) return pointer->getType()->getPointerAddressSpace();
    if (isa<Instruction>(pointer)) return m_spaces.lookup(pointer);
    if (isa<UndefValue>(pointer)) return std::nullopt;
    // Address 0 can be valid in the other spaces.
    return isa<Argument>(pointer) ? private_space : global_space;
  }

  space derive(const Instruction &pointer) const {
    if (isa<AllocaInst>(pointer)) return private_space;
    if (isa<IntToPtrInst>(pointer))
      return comes_from_host(pointer.getOperand(0)) ? global_space : m_of_stored_pointers;
    space result;
    for (const Value *operand : pointer.operand_values())
      if (operand->getType()->isPointerTy()) result = join(result, known(operand));
    return result;
  }

  static bool comes_from_host(const Value *address) {
    const auto *load = dyn_cast<LoadInst>(address);
    const auto *argument =
        load ? dyn_cast<Argument>(getUnderlyingObject(load->getPointerOperand())) : nullptr;
    return argument && argument->getArgNo() != abi::spirv_local_argument;
  }

  unsigned m_of_stored_pointers;
  DenseMap<const Value *, space> m_spaces;
};

/// Whether `address` can become a pointer again, and is not only compared or masked.
bool escapes(const Instruction &address) {
  return any_of(address.users(), [](const User *user) {
    if (isa<ICmpInst, TruncInst>(user)) return false;
    const auto *step = dyn_cast<BinaryOperator>(user);
    const auto *mask = step ? dyn_cast<ConstantInt>(step->getOperand(1)) : nullptr;
    return !(mask && step->getOpcode() == Instruction::And && mask->getValue().isIntN(16));
  });
}

inference infer(Function &entry) {
  // A subroutine's pointers come from its callers, as integers.
  if (entry.hasLocalLinkage()) return {entry, generic_space};
  inference hopeful(entry, global_space);
  for (const PtrToIntInst *address : instructions_of<PtrToIntInst>(entry))
    if (const Value *pointer = address->getPointerOperand();
        is_unassigned(pointer) && hopeful.space_of(pointer) != global_space && escapes(*address))
      return {entry, generic_space};
  return hopeful;
}

void convert(Use &operand, unsigned wanted) {
  PointerType *type = PointerType::get(operand->getContext(), wanted);
  if (operand->getType() == type) return;
  if (isa<ConstantData>(operand)) return operand.set(ConstantPointerNull::get(type));
  auto *user = cast<Instruction>(operand.getUser());
  auto *phi = dyn_cast<PHINode>(user);
  if (!phi) return operand.set(new AddrSpaceCastInst(operand, type, "", user->getIterator()));
  BasicBlock *from = phi->getIncomingBlock(operand);
  phi->setIncomingValueForBlock(
      from, new AddrSpaceCastInst(operand, type, "", from->getTerminator()->getIterator()));
}

/// The space that `user` needs its pointer operands in, or none if any will do.
space wanted_by(const Instruction &user, const inference &spaces) {
  if (isa<PHINode, SelectInst, GetElementPtrInst>(user) && user.getType()->isPointerTy())
    return spaces.space_of(&user);
  if (user.getNumOperands() == 0 || !is_unassigned(user.getOperand(0))) return std::nullopt;
  const unsigned first = spaces.space_of(user.getOperand(0));
  if (isa<ICmpInst>(user)) return join(first, spaces.space_of(user.getOperand(1)));
  // A global address is the same number as the generic address.
  if (isa<PtrToIntInst>(user)) return join(first, global_space);
  return std::nullopt;
}

void compare_as_integers(ICmpInst &comparison) {
  IRBuilder<> build(&comparison);
  for (Use &operand : comparison.operands())
    operand.set(build.CreatePtrToInt(operand, build.getInt64Ty()));
}

} // namespace

void assign_address_spaces(Function &entry) {
  for (FreezeInst *freeze : instructions_of<FreezeInst>(entry)) {
    Value *value = freeze->getOperand(0);
    replace(*freeze, isa<UndefValue>(value) ? Constant::getNullValue(value->getType()) : value);
  }

  const inference spaces = infer(entry);
  SmallVector<std::tuple<Instruction *, space, space>> plan;
  for (Instruction &instruction : instructions(entry))
    plan.emplace_back(&instruction,
                      is_unassigned(&instruction) ? space(spaces.space_of(&instruction))
                                                  : std::nullopt,
                      wanted_by(instruction, spaces));
  for (const auto [instruction, own, wanted] : plan)
    if (own) instruction->mutateType(PointerType::get(entry.getContext(), *own));
  for (AddrSpaceCastInst *cast : instructions_of<AddrSpaceCastInst>(entry))
    cast->replaceAllUsesWith(cast->getPointerOperand());

  for (const auto [instruction, own, wanted] : plan) {
    for (Use &operand : instruction->operands())
      if (operand->getType()->isPointerTy() && (wanted || isa<ConstantData>(operand)))
        convert(operand, wanted.value_or(global_space));
    if (auto *comparison = dyn_cast<ICmpInst>(instruction);
        comparison && comparison->getOperand(0)->getType()->isPointerTy())
      compare_as_integers(*comparison);
    else if (isa<AddrSpaceCastInst>(instruction))
      instruction->eraseFromParent();
  }
}

} // namespace sheaf::targets::spirv
