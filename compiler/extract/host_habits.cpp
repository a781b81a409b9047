#include "compiler/extract/host_habits.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

namespace sheaf::extract {
namespace {

void replace(Instruction &instruction, Value *with) {
  instruction.replaceAllUsesWith(with);
  instruction.eraseFromParent();
}

bool reports_undefined_behaviour(const BasicBlock &block) {
  return any_of(block, [](const Instruction &instruction) {
    const auto *call = dyn_cast<CallInst>(&instruction);
    return call && (call->getIntrinsicID() == Intrinsic::ubsantrap ||
                    call->getCalledOperand()->getName().starts_with("__ubsan_handle_"));
  });
}

/// Clang branches to a sanitizer's handler when the check's condition is false.
void skip_sanitizer_check(BasicBlock &block) {
  auto *branch = dyn_cast<BranchInst>(block.getTerminator());
  if (branch && branch->isConditional() && reports_undefined_behaviour(*branch->getSuccessor(1)))
    branch->setCondition(ConstantInt::getTrue(block.getContext()));
}

Value *unconstrained(ConstrainedFPIntrinsic &call) {
  IRBuilder<> builder(&call);
  if (isa<FPMathOperator>(call)) builder.setFastMathFlags(call.getFastMathFlags());
  const SmallVector<Value *, 3> operands(
      make_range(call.arg_begin(), call.arg_begin() + call.getNonMetadataArgCount()));
  if (const auto *compare = dyn_cast<ConstrainedFPCmpIntrinsic>(&call))
    return builder.CreateFCmp(compare->getPredicate(), operands[0], operands[1]);

  const auto operation = [&](unsigned opcode) {
    return Instruction::isCast(opcode)
               ? builder.CreateCast(Instruction::CastOps(opcode), operands[0], call.getType())
               : builder.CreateNAryOp(opcode, operands);
  };
  switch (call.getIntrinsicID()) {
#define CMP_INSTRUCTION(...)
#define INSTRUCTION(NAME, ARGUMENTS, ROUNDS, CONSTRAINED)                                          \
  case Intrinsic::CONSTRAINED: return operation(Instruction::NAME);
#define FUNCTION(NAME, ARGUMENTS, ROUNDS, CONSTRAINED)                                             \
  case Intrinsic::CONSTRAINED:                                                                     \
    return builder.CreateIntrinsic(call.getType(), Intrinsic::NAME, operands);
#include <llvm/IR/ConstrainedOps.def>
  default: llvm_unreachable("ConstrainedOps.def lists every constrained intrinsic");
  }
}

/// The callee is loaded from a slot of a table, and the table from an argument of the call.
bool is_virtual(const CallInst &call) {
  const auto *callee = dyn_cast<LoadInst>(call.getCalledOperand());
  const auto *slot = callee ? dyn_cast<GetElementPtrInst>(callee->getPointerOperand()) : nullptr;
  const auto *table = slot ? dyn_cast<LoadInst>(slot->getPointerOperand()) : nullptr;
  return table && is_contained(call.args(), table->getPointerOperand());
}

bool informs_a_sanitizer(const CallInst &call) {
  const StringRef callee = call.getCalledOperand()->getName();
  return callee == "__asan_handle_no_return" || callee.starts_with("__sanitizer_dtor_callback");
}

void rewrite(CallInst &call) {
  if (call.getCalledOperand()->getName() == on_device_name)
    replace(call, ConstantInt::getTrue(call.getType()));
  else if (isa<InstrProfInstBase>(call) || informs_a_sanitizer(call))
    call.eraseFromParent();
  else if (auto *constrained = dyn_cast<ConstrainedFPIntrinsic>(&call))
    replace(call, unconstrained(*constrained));
  else if (is_virtual(call))
    call.addFnAttr(Attribute::get(call.getContext(), virtual_attribute));
}

} // namespace

void drop_host_habits(Function &function) {
  for (BasicBlock &block : function) {
    if (auto *invoke = dyn_cast<InvokeInst>(block.getTerminator())) changeToCall(invoke);
    skip_sanitizer_check(block);
  }
  for (Instruction &instruction : make_early_inc_range(instructions(function)))
    if (auto *call = dyn_cast<CallInst>(&instruction)) rewrite(*call);
  removeUnreachableBlocks(function);
}

} // namespace sheaf::extract
