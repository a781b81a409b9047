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
      : MultiplexConsumer(CreateASTConsumer(compiler, compiler.getCodeGenOpts().MainFileName)),
        options(compiler.getCodeGenOpts()) {}

  void HandleTranslationUnit(ASTContext &context) override {
    // Not earlier, or the level would differ from a precompiled header's.
    options.OptimizationLevel = 0;
    options.OptimizeSize = 0;
    MultiplexConsumer::HandleTranslationUnit(context);
  }

  CodeGenOptions &options;
};

} // namespace

std::unique_ptr<ASTConsumer> make_kernel_error_finder(CompilerInstance &compiler) {
  return std::make_unique<finder>(compiler);
}

} // namespace sheaf::frontend
