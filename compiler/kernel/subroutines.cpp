#include "compiler/kernel/subroutines.hpp"

#include "compiler/kernel/verify.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

namespace sheaf::kernel {
namespace {

void list_callees_first(Function &function, SmallPtrSetImpl<Function *> &seen,
                        SmallVectorImpl<Function *> &order) {
  if (!seen.insert(&function).second) return;
  for (const Instruction &instruction : instructions(function))
    if (Function *callee = subroutine_called_by(instruction))
      list_callees_first(*callee, seen, order);
  order.push_back(&function);
}

/// Numbers, and tables of numbers and of other such tables.
bool is_plain_constant(const Constant &constant, SmallPtrSetImpl<const Constant *> &seen) {
  if (isa<ConstantData>(constant) || !seen.insert(&constant).second) return true;
  const auto *table = dyn_cast<GlobalVariable>(&constant);
  if (table ? !table->isConstant() || !table->hasInitializer()
            : isa<GlobalValue, BlockAddress>(constant))
    return false;
  return all_of(constant.operand_values(),
                [&](const Value *part) { return is_plain_constant(*cast<Constant>(part), seen); });
}

bool is_plain_type(const Type *type) {
  if (type->isPointerTy()) return type->getPointerAddressSpace() == 0;
  return !type->isX86_FP80Ty() && !type->isFP128Ty() && all_of(type->subtypes(), is_plain_type);
}

bool is_plain_operation(const Instruction &instruction) {
  if (const auto *variable = dyn_cast<AllocaInst>(&instruction)) return variable->isStaticAlloca();
  return !instruction.isAtomic() && !instruction.isVolatile() && !instruction.isEHPad() &&
         !isa<InvokeInst, ResumeInst, CallBrInst, IndirectBrInst, VAArgInst>(instruction);
}

void inline_everywhere(Function &subroutine) {
  for (User *call : to_vector(subroutine.users())) {
    InlineFunctionInfo details;
    const InlineResult result = InlineFunction(*cast<CallInst>(call), details);
    if (!result.isSuccess()) reportFatalInternalError(result.getFailureReason());
  }
  subroutine.eraseFromParent();
}

} // namespace

Function *subroutine_called_by(const Value &value) {
  const auto *call = dyn_cast<CallInst>(&value);
  Function *callee = call ? call->getCalledFunction() : nullptr;
  return callee && !callee->isDeclaration() ? callee : nullptr;
}

SmallVector<Function *> with_subroutines(Function &function) {
  SmallPtrSet<Function *, 8> seen;
  SmallVector<Function *> order;
  list_callees_first(function, seen, order);
  return order;
}

SmallVector<const Function *> with_subroutines(const Function &function) {
  return to_vector_of<const Function *>(with_subroutines(const_cast<Function &>(function)));
}

std::size_t weight_of(const Instruction &instruction) {
  constexpr std::size_t call_weight = 12;
  return isa<CallInst>(instruction) && !isa<IntrinsicInst>(instruction) ? call_weight : 1;
}

std::size_t weight_of(const Function &function) {
  std::size_t weight = 0;
  for (const Instruction &each : instructions(function)) weight += weight_of(each);
  return weight;
}

bool reports_to_host(const Instruction &instruction) {
  const auto *call = dyn_cast<CallInst>(&instruction);
  return call && (is_contained({"printf", "__assert_fail"}, call->getCalledOperand()->getName()) ||
                  is_contained({Intrinsic::trap, Intrinsic::ubsantrap}, call->getIntrinsicID()));
}

bool suits_a_subroutine(const Function &function,
                        function_ref<bool(const Function &)> is_subroutine) {
  const auto may_call = [&](const CallInst &call) {
    const Function *callee = call.getCalledFunction();
    if (!callee) return false;
    if (callee->isIntrinsic()) return !callee->isTargetIntrinsic();
    return is_math_function(*callee) || reports_to_host(call) || is_subroutine(*callee);
  };
  SmallPtrSet<const Constant *, 8> seen;
  const auto is_plain_operand = [&](const Value *operand) {
    const auto *constant = dyn_cast<Constant>(operand);
    return is_plain_type(operand->getType()) && (!constant || is_plain_constant(*constant, seen));
  };
  return !function.isVarArg() && is_plain_type(function.getFunctionType()) &&
         all_of(instructions(function), [&](const Instruction &each) {
           const auto *call = dyn_cast<CallInst>(&each);
           return is_plain_operation(each) && is_plain_type(each.getType()) &&
                  (!call || may_call(*call)) &&
                  all_of(call ? call->args() : each.operands(), is_plain_operand);
         });
}

bool inline_unfit_subroutines(Function &entry, function_ref<bool(const Instruction &)> is_unfit) {
  std::size_t added = 0;
  for (Function *each : with_subroutines(entry)) {
    if (each == &entry || none_of(instructions(*each), is_unfit)) continue;
    added += std::size_t{each->getNumUses() - 1} * each->getInstructionCount();
    if (added > most_instructions) return false;
    inline_everywhere(*each);
  }
  return true;
}

void inline_affordable_subroutines(Function &entry, function_ref<bool(const Function &)> stays) {
  const SmallVector<Function *> all = with_subroutines(entry);
  std::size_t total = 0;
  for (const Function *each : all) total += weight_of(*each);

  // Callers come first, so that no body is copied twice.
  SmallVector<Function *> shared;
  for (Function *each : reverse(drop_end(all)))
    each->hasOneUse() ? inline_everywhere(*each) : shared.push_back(each);

  MapVector<Function *, std::size_t> sizes;
  for (Function *each : shared) sizes[each] = weight_of(*each);
  const auto growth = [](const auto &row) { return (row.first->getNumUses() - 1) * row.second; };
  while (!sizes.empty()) {
    auto *const cheapest =
        min_element(sizes, [&](const auto &a, const auto &b) { return growth(a) < growth(b); });
    const auto [subroutine, size] = *cheapest;
    if (total + growth(*cheapest) > largest_inlined_kernel) return;
    const std::size_t added = growth(*cheapest);
    sizes.erase(cheapest);
    if (stays && stays(*subroutine)) continue;
    total += added;
    for (User *call : subroutine->users())
      if (auto *const caller = sizes.find(cast<CallInst>(call)->getFunction());
          caller != sizes.end())
        caller->second += size;
    inline_everywhere(*subroutine);
  }
}

} // namespace sheaf::kernel
