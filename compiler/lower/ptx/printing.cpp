// Printing: `printf` and `assert`, through the two system calls that the CUDA driver provides.
//
// Before:
//   call i32 (ptr, ...) @printf(ptr @format, i32 %i, double %x)
// After, with both values stored in %arguments:
//   call i32 @vprintf(ptr @format, ptr %arguments)
#include "compiler/lower/ptx/steps.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace sheaf::lower::ptx {
namespace {

/// The driver knows the lengths h, l and ll. On x86-64, z, j and t mean the same as l.
std::string with_known_lengths(StringRef format) {
  std::string text = format.str();
  for (size_t at = text.find('%'); at != std::string::npos; at = text.find('%', at + 1)) {
    at = text.find_first_not_of("-+ #0123456789.*", at + 1);
    if (at == std::string::npos) break;
    if (StringRef("zjt").contains(text[at])) text[at] = 'l';
    if (text.compare(at, 2, "hh") == 0) text.erase(at, 1);
  }
  return text;
}

Value *pack_arguments(IRBuilder<> &build, CallInst &call) {
  const SmallVector<Value *> values(drop_begin(call.args()));
  if (values.empty()) return ConstantPointerNull::get(build.getPtrTy());
  auto *record = StructType::get(
      call.getContext(), map_to_vector(values, [](Value *value) { return value->getType(); }));
  AllocaInst *slot = IRBuilder<>(&call.getFunction()->front().front()).CreateAlloca(record);
  slot->setAlignment(Align(8));
  for (const auto [field, value] : enumerate(values))
    build.CreateStore(value, build.CreateStructGEP(record, slot, field));
  return slot;
}

void lower_printf(CallInst &call) {
  IRBuilder<> build(&call);
  Value *format = call.getArgOperand(0);
  if (StringRef text; getConstantStringInfo(format, text))
    if (const std::string known = with_known_lengths(text); known != text)
      format = build.CreateGlobalString(known, "format");
  const FunctionCallee vprintf = call.getModule()->getOrInsertFunction(
      "vprintf", build.getInt32Ty(), build.getPtrTy(), build.getPtrTy());
  replace(call, build.CreateCall(vprintf, {format, pack_arguments(build, call)}));
}

void lower_assertion(CallInst &call) {
  IRBuilder<> build(&call);
  Type *text = build.getPtrTy();
  const FunctionCallee fail = call.getModule()->getOrInsertFunction(
      "__assertfail", build.getVoidTy(), text, text, build.getInt32Ty(), text, build.getInt64Ty());
  SmallVector<Value *> arguments(call.args());
  arguments.push_back(build.getInt64(sizeof(char)));
  // It changes nothing that the kernel can read, so it need not hinder optimisation.
  build.CreateCall(fail, arguments)
      ->setMemoryEffects(MemoryEffects::argMemOnly(ModRefInfo::Ref) |
                         MemoryEffects::inaccessibleMemOnly());
  call.eraseFromParent();
}

} // namespace

void lower_printing(Function &kernel) {
  for (CallInst *call : instructions_of<CallInst>(kernel)) {
    const StringRef callee = call->getCalledOperand()->getName();
    if (callee == "printf") lower_printf(*call);
    if (callee == "__assert_fail") lower_assertion(*call);
  }
}

} // namespace sheaf::lower::ptx
