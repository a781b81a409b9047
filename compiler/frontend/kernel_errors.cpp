#include "compiler/frontend/kernel_errors.hpp"

#include <clang/CodeGen/CodeGenAction.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/MultiplexConsumer.h>

using namespace clang;

namespace sheaf::frontend {
namespace {

struct code_action : EmitLLVMOnlyAction {
  using EmitLLVMOnlyAction::CreateASTConsumer;
};

/// The action owns the LLVM context, so it is a base class that outlives the consumer.
struct finder : private code_action, MultiplexConsumer {
  explicit finder(CompilerInstance &compiler)
      : MultiplexConsumer(CreateASTConsumer(compiler, compiler.getCodeGenOpts().MainFileName)) {}
};

} // namespace

std::unique_ptr<ASTConsumer> make_kernel_error_finder(CompilerInstance &compiler) {
  compiler.getCodeGenOpts().OptimizationLevel = 0;
  compiler.getCodeGenOpts().OptimizeSize = 0;
  return std::make_unique<finder>(compiler);
}

} // namespace sheaf::frontend
