#include "compiler/extract/host_habits.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Support/ConvertUTF.h>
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
bool ends_in_sanitizer_check(const BasicBlock &block) {
  const auto *branch = dyn_cast<BranchInst>(block.getTerminator());
  return branch && branch->isConditional() && reports_undefined_behaviour(*branch->getSuccessor(1));
}

/// -fsanitize=function checks a callee's type only if it finds this mark before the callee's code.
bool looks_for_function_mark(const BranchInst &branch) {
  using namespace PatternMatch;
  return match(branch.getCondition(),
               m_SpecificICmp(ICmpInst::ICMP_EQ, m_Load(m_Value()), m_SpecificInt(0xc105cafe))) &&
         ends_in_sanitizer_check(*branch.getSuccessor(0));
}

void skip_sanitizer_check(BasicBlock &block) {
  auto *branch = dyn_cast<BranchInst>(block.getTerminator());
  if (!branch || !branch->isConditional()) return;
  if (ends_in_sanitizer_check(block))
    branch->setCondition(ConstantInt::getTrue(block.getContext()));
  else if (looks_for_function_mark(*branch))
    branch->setCondition(ConstantInt::getFalse(block.getContext()));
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

/// Null unless `text` is a literal of UTF-16.
Value *narrowed(IRBuilder<> &builder, const Value &text) {
  ConstantDataArraySlice wide;
  if (!getConstantDataArrayInfo(&text, wide, 16)) return nullptr;
  SmallVector<UTF16> units;
  for (unsigned at = 0; at < wide.Length && wide[at] != 0; ++at) units.push_back(wide[at]);
  std::string narrow;
  return convertUTF16ToUTF8String(units, narrow) ? builder.CreateGlobalString(narrow) : nullptr;
}

/// Under UNICODE, Windows' `assert` passes wide strings, which no device prints.
void narrow_assertion(CallInst &call) {
  IRBuilder<> builder(&call);
  Value *condition = narrowed(builder, *call.getArgOperand(0));
  Value *file = narrowed(builder, *call.getArgOperand(1));
  if (!condition || !file) return;
  Type *text = builder.getPtrTy();
  builder.CreateCall(
      call.getModule()->getOrInsertFunction("__assert_fail", builder.getVoidTy(), text, text,
                                            builder.getInt32Ty(), text),
      {condition, file, call.getArgOperand(2), builder.CreateGlobalString("a kernel")});
  call.eraseFromParent();
}

void rewrite(CallInst &call) {
  if (call.getCalledOperand()->getName() == on_device_name)
    replace(call, ConstantInt::getTrue(call.getType()));
  else if (isa<InstrProfInstBase>(call) || informs_a_sanitizer(call))
    call.eraseFromParent();
  else if (auto *constrained = dyn_cast<ConstrainedFPIntrinsic>(&call))
    replace(call, unconstrained(*constrained));
  else if (call.getCalledOperand()->getName() == "_wassert" && call.arg_size() == 3)
    narrow_assertion(call);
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
