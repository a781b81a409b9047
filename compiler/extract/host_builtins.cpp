#include "compiler/extract/host_builtins.hpp"

#include "compiler/extract/address_spaces.hpp"
#include "compiler/extract/atomics.hpp"
#include "compiler/extract/device_globals.hpp"
#include "compiler/extract/hierarchy.hpp"
#include "compiler/extract/host_habits.hpp"
#include "compiler/extract/specialization.hpp"
#include "compiler/extract/tangles.hpp"
#include "compiler/kernel/builtins.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

#include <unistd.h>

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
  Module &host = *builtin.getParent();
  const FunctionCallee print = host.getOrInsertFunction(
      host.getTargetTriple().isOSWindows() ? "_write" : "dprintf",
      FunctionType::get(builder.getInt32Ty(), {builder.getInt32Ty(), builder.getPtrTy()}, true));
  const std::string message =
      ("Sheaf: host code reached " + builtin.getName() + ", which only a kernel can use\n").str();
  // Only `_write` reads the length.
  builder.CreateCall(print, {builder.getInt32(STDERR_FILENO), builder.CreateGlobalString(message),
                             builder.getInt32(message.size())});
  builder.CreateCall(host.getOrInsertFunction("abort", builder.getVoidTy()))->setDoesNotReturn();
  builder.CreateUnreachable();
}

} // namespace

void lower_builtins_for_host(Module &host) {
  for (Function &function : host) {
    if (!function.isDeclaration()) continue;
    if (function.getName() == on_device_name)
      start_body(function).CreateRet(ConstantInt::getFalse(function.getReturnType()));
    else if (kernel::builtin_declared_by(function) || is_atomic_builtin(function) ||
             function.getName() == specialization_constant_name || is_hierarchy_builtin(function) ||
             function.getName() == address_space_query_name ||
             function.getName() == tangle_query_name || function.getName() == device_global_name ||
             function.getName().starts_with(image_function_prefix))
      define_as_error(function);
  }
}

} // namespace sheaf::extract
