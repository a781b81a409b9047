#include "compiler/extract/host_builtins.hpp"

#include "compiler/extract/atomics.hpp"
#include "compiler/extract/host_habits.hpp"
#include "compiler/kernel/builtins.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace sheaf::extract {
namespace {

/// A definition serves calls and taken addresses alike, and the host's optimiser inlines it.
IRBuilder<> start_body(Function &builtin) {
  builtin.setLinkage(GlobalValue::InternalLinkage);
  builtin.addFnAttr(Attribute::AlwaysInline);
  builtin.setSubprogram(nullptr);
  return IRBuilder<>(BasicBlock::Create(builtin.getContext(), "", &builtin));
}

void define_as_error(Function &builtin) {
  IRBuilder<> builder = start_body(builtin);
  const FunctionCallee report = builtin.getParent()->getOrInsertFunction(
      "__sheaf_device_only", builder.getVoidTy(), builder.getPtrTy());
  builder.CreateCall(report, builder.CreateGlobalString(builtin.getName()))->setDoesNotReturn();
  builder.CreateUnreachable();
}

} // namespace

void lower_builtins_for_host(Module &host) {
  for (Function &function : host) {
    if (!function.isDeclaration()) continue;
    if (function.getName() == on_device_name)
      start_body(function).CreateRet(ConstantInt::getFalse(function.getReturnType()));
    else if (kernel::builtin_declared_by(function) || is_atomic_builtin(function))
      define_as_error(function);
  }
}

} // namespace sheaf::extract
