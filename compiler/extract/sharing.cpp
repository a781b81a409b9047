#include "compiler/extract/sharing.hpp"

#include "compiler/extract/flatten.hpp"
#include "compiler/kernel/subroutines.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace sheaf::extract {
namespace {

/// For the functions that lose next to nothing by a call.
constexpr std::size_t most_needless_copies = 1000;

bool has_constant_argument(const User *call) {
  return any_of(cast<CallInst>(call)->args(), IsaPred<Constant>);
}

/// A constant argument may decide a branch, and so remove most of a copy.
bool is_better_shared(const Function &function) {
  const auto is_number = [](const Type *type) {
    return type->isIntegerTy() || type->isFloatingPointTy();
  };
  return all_of(function.getFunctionType()->subtypes(), is_number) &&
         (function.size() == 1 || none_of(function.users(), has_constant_argument)) &&
         std::size_t{function.getNumUses() - 1} * function.getInstructionCount() >
             most_needless_copies;
}

bool accesses_memory(const Instruction &instruction) {
  return isa<LoadInst, StoreInst, MemIntrinsic>(instruction);
}

/// Leaves the error to the verifier.
void refuse_calls(Function &entry) {
  for (Function *each : kernel::with_subroutines(entry)) {
    if (each == &entry) continue;
    for (User *call : each->users()) refuse(*cast<CallInst>(call), too_large_to_inline);
    each->deleteBody();
  }
}

bool is_own_or_constant(const Value *address) {
  return isa<AllocaInst, GlobalVariable>(getUnderlyingObject(address, 0));
}

bool hides_its_effects(const Instruction &instruction) {
  if (!instruction.mayReadOrWriteMemory()) return true;
  if (const Value *address = getLoadStorePointerOperand(&instruction))
    return is_own_or_constant(address);
  const auto *call = dyn_cast<CallInst>(&instruction);
  return call && call->onlyAccessesArgMemory() && all_of(call->args(), [](const Value *argument) {
           return !argument->getType()->isPointerTy() || is_own_or_constant(argument);
         });
}

} // namespace

void choose_subroutines(Function &entry, bool needs_all_accesses) {
  if (needs_all_accesses && !kernel::inline_unfit_subroutines(entry, accesses_memory))
    return refuse_calls(entry);
  kernel::inline_affordable_subroutines(entry, is_better_shared);
  for (Function *each : kernel::with_subroutines(entry)) {
    if (each == &entry) continue;
    // With a suffix, the name still demangles, and is no library function's.
    StringRef name = each->getName();
    while (name.consume_front(defined_prefix)) {
    }
    each->setName((name + ".kernel").str());
    kernel::pass_only_words(*each, kernel::pointers::allowed);
  }
}

void mark_pure_subroutines(Function &entry) {
  for (Function *each : kernel::with_subroutines(entry))
    if (each != &entry && all_of(instructions(*each), hides_its_effects))
      each->setDoesNotAccessMemory();
}

} // namespace sheaf::extract
