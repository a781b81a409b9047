#include "compiler/targets/spirv/instructions.hpp"

#include "compiler/targets/common/rewriting.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace sheaf::targets::spirv {
namespace {

/// The back end recognises only mangled names, and reads pointee types from them.
std::string mangled(Type *type, Type *pointee) {
  if (type->isPointerTy()) {
    const unsigned space = type->getPointerAddressSpace();
    return (space ? "PU3AS" + utostr(space) : "P") + mangled(pointee, nullptr);
  }
  if (type->isFloatingPointTy()) return type->isFloatTy() ? "f" : "d";
  return type->isIntegerTy(64) ? "l" : "i";
}

} // namespace

CallInst *instruction(IRBuilder<> &build, const Twine &name, Type *result,
                      ArrayRef<Value *> arguments, Type *pointee) {
  const std::string plain = ("__spirv_" + name).str();
  const auto types = map_to_vector(arguments, [](Value *value) { return value->getType(); });
  std::string symbol = "_Z" + utostr(plain.size()) + plain + (types.empty() ? "v" : "");
  for (Type *type : types) symbol += mangled(type, pointee);

  FunctionCallee callee = build.GetInsertBlock()->getModule()->getOrInsertFunction(
      symbol, FunctionType::get(result, types, false));
  cast<Function>(callee.getCallee())->setCallingConv(CallingConv::SPIR_FUNC);
  CallInst *call = build.CreateCall(callee, arguments);
  call->setCallingConv(CallingConv::SPIR_FUNC);
  call->setDoesNotThrow();
  call->addFnAttr(Attribute::WillReturn);
  return call;
}

CallInst *opencl_function(IRBuilder<> &build, const Twine &name, Type *result,
                          ArrayRef<Value *> arguments, Type *pointee) {
  CallInst *call = instruction(build, "ocl_" + name, result, arguments, pointee);
  if (!pointee) call->setDoesNotAccessMemory();
  return call;
}

Value *built_in(IRBuilder<> &build, StringRef name, Type *type, ArrayRef<Value *> axis,
                std::uint64_t least, std::uint64_t limit) {
  CallInst *call = instruction(build, "BuiltIn" + name, type, axis);
  call->setDoesNotAccessMemory();
  call->getCalledFunction()->setSpeculatable();
  const unsigned bits = type->getIntegerBitWidth();
  call->addRangeRetAttr({APInt(bits, least), APInt(bits, limit)});
  return call;
}

Value *scope_operand(IRBuilder<> &build, scope reach) {
  return build.getInt32(static_cast<unsigned>(reach));
}

Value *semantics_operand(IRBuilder<> &build, AtomicOrdering order) {
  constexpr unsigned local_and_global = orders_local_memory | orders_global_memory;
  switch (order) {
  case AtomicOrdering::Acquire: return build.getInt32(local_and_global | 0x2);
  case AtomicOrdering::Release: return build.getInt32(local_and_global | 0x4);
  case AtomicOrdering::AcquireRelease: return build.getInt32(local_and_global | 0x8);
  case AtomicOrdering::SequentiallyConsistent: return build.getInt32(local_and_global | 0x10);
  default: return build.getInt32(0);
  }
}

Value *ask_entry(IRBuilder<> &build, StringRef question) {
  return build.CreateCall(
      build.GetInsertBlock()->getModule()->getOrInsertFunction(question, build.getPtrTy()));
}

void replace_with_flow(Instruction &old, function_ref<Value *(flow_builder &)> body) {
  BasicBlock *before = old.getParent(), *after = before->splitBasicBlock(&old);
  before->getTerminator()->eraseFromParent();
  flow_builder build(before);
  Value *result = body(build);
  build.CreateBr(after);
  replace(old, result);
}

void replace_results(Instruction &old, ArrayRef<Value *> results) {
  for (User *user : make_early_inc_range(old.users())) {
    auto &read = *cast<ExtractValueInst>(user);
    replace(read, results[read.getIndices().front()]);
  }
  old.eraseFromParent();
}

Instruction &gather_variables(Function &function) {
  BasicBlock &first = function.getEntryBlock();
  for (AllocaInst *slot : instructions_of<AllocaInst>(function))
    if (slot != &first.front()) slot->moveBefore(first.begin());
  return *first.getFirstNonPHIOrDbgOrAlloca();
}

bool is_legal_scalar(const Type *type) {
  if (type->isIntegerTy()) return is_contained({1U, 8U, 16U, 32U, 64U}, type->getIntegerBitWidth());
  return type->isHalfTy() || type->isFloatTy() || type->isDoubleTy() || type->isPointerTy();
}

void refuse(const Instruction &what) {
  std::string text;
  raw_string_ostream(text) << what;
  what.getContext().emitError("SPIR-V has no form of '" + StringRef(text).trim() + "'");
}

} // namespace sheaf::targets::spirv
