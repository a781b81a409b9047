#include "compiler/extract/chosen_variables.hpp"

#include "compiler/targets/common/rewriting.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace sheaf::extract {
namespace {

/// How many choices may lie between a variable and its access.
constexpr unsigned deepest = 3;

bool is_variable(const Value *address) {
  return isa<AllocaInst>(address->stripInBoundsConstantOffsets());
}

bool may_choose_variable(const Value *address, unsigned depth) {
  const auto *const choice = dyn_cast<SelectInst>(address->stripInBoundsConstantOffsets());
  return choice && depth > 0 && any_of(drop_begin(choice->operand_values()), [&](const Value *arm) {
           return is_variable(arm) || may_choose_variable(arm, depth - 1);
         });
}

/// The addresses of an access to a whole structure. A small structure travels as one number.
SmallVector<Use *, 2> addresses_of(Instruction &access) {
  if (access.isVolatile() || access.isAtomic()) return {};
  if (auto *const copy = dyn_cast<MemTransferInst>(&access);
      copy && isa<Constant>(copy->getLength()))
    return {&copy->getRawSourceUse(), &copy->getRawDestUse()};
  if (isa<LoadInst>(access)) return {&access.getOperandUse(LoadInst::getPointerOperandIndex())};
  return {};
}

/// Replaces the access by one before each end, whose `address` is the matching one of `arms`.
SmallVector<Instruction *> spread(const Use &address, ArrayRef<Instruction *> ends,
                                  ArrayRef<Value *> arms) {
  auto &access = *cast<Instruction>(address.getUser());
  PHINode *const result =
      access.getType()->isVoidTy() ? nullptr : IRBuilder<>(&access).CreatePHI(access.getType(), 2);
  SmallVector<Instruction *> copies;
  for (const auto [end, arm] : zip_equal(ends, arms)) {
    copies.push_back(IRBuilder<>(end).Insert(access.clone()));
    copies.back()->setOperand(address.getOperandNo(), arm);
    if (result) result->addIncoming(copies.back(), end->getParent());
  }
  targets::replace(access, result);
  return copies;
}

/// Where the arms have code of their own, a phi makes the choice. The access then moves up.
bool move_into_arms(Instruction &access) {
  BasicBlock &block = *access.getParent();
  const SmallVector<Use *, 2> addresses = addresses_of(access);
  const auto is_made_here = [&](const Use *address) {
    return isa<Instruction>(address->get()) &&
           cast<Instruction>(address->get())->getParent() == &block;
  };
  const auto is_candidate = [](const Value *arm) {
    return is_variable(arm) || may_choose_variable(arm, deepest);
  };
  const auto can_split = [&](BasicBlock *from) { return count(successors(from), &block) == 1; };
  if (addresses.empty() || !is_made_here(addresses[0]) ||
      any_of(drop_begin(addresses), is_made_here))
    return false;
  auto &join = *cast<PHINode>(addresses[0]->get());
  if (none_of(join.incoming_values(), is_candidate) || !all_of(join.blocks(), can_split))
    return false;

  SmallVector<Instruction *> ends;
  for (BasicBlock *const from : to_vector(join.blocks()))
    ends.push_back((from->getSingleSuccessor() ? from : SplitEdge(from, &block))->getTerminator());
  spread(*addresses[0], ends, to_vector_of<Value *>(join.incoming_values()));
  return true;
}

bool branch_round(Instruction &access, unsigned depth) {
  const SmallVector<Use *, 2> addresses = addresses_of(access);
  const auto *const chosen =
      find_if(addresses, [&](const Use *each) { return may_choose_variable(*each, depth); });
  if (chosen == addresses.end()) return false;
  APInt offset(64, 0);
  auto &choice = *cast<SelectInst>(
      (*chosen)->get()->stripAndAccumulateInBoundsConstantOffsets(access.getDataLayout(), offset));

  IRBuilder<> build(&access);
  Value *const arms[] = {build.CreateInBoundsPtrAdd(choice.getTrueValue(), build.getInt(offset)),
                         build.CreateInBoundsPtrAdd(choice.getFalseValue(), build.getInt(offset))};
  Instruction *ends[2] = {};
  SplitBlockAndInsertIfThenElse(build.CreateFreeze(choice.getCondition()), &access, &ends[0],
                                &ends[1]);
  for (Instruction *const copy : spread(**chosen, ends, arms)) branch_round(*copy, depth - 1);
  return true;
}

} // namespace

bool branch_on_chosen_variables(Function &code) {
  bool has_changed = false;
  for (BasicBlock *const block : to_vector(make_pointer_range(code)))
    has_changed |= move_into_arms(*block->getFirstNonPHIIt());
  for (Instruction *const access : targets::instructions_of<Instruction>(code))
    has_changed |= branch_round(*access, deepest);
  return has_changed;
}

} // namespace sheaf::extract
