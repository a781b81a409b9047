// The entry of lib/sheaf/frontend.so. It never walks function bodies, so its cost does not grow
// with the templates that a program instantiates.

#include "compiler/frontend/attributes.hpp"
#include "compiler/frontend/captures.hpp"
#include "compiler/frontend/device_macros.hpp"
#include "compiler/frontend/missing_headers.hpp"

#include <clang/AST/ASTConsumer.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendPluginRegistry.h>

using namespace clang;

namespace sheaf::frontend {
namespace {

class action : public PluginASTAction {
  ActionType getActionType() override { return AddBeforeMainAction; }
  bool ParseArgs(const CompilerInstance &, const std::vector<std::string> &) override {
    return true;
  }

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &compiler, StringRef) override {
    // Errors in kernels are found in the IR, and need lines even without -g.
    CodeGenOptions &code = compiler.getCodeGenOpts();
    if (code.getDebugInfo() == llvm::codegenoptions::NoDebugInfo)
      code.setDebugInfo(llvm::codegenoptions::LocTrackingOnly);

    translate_kernel_attributes(compiler.getPreprocessor(),
                                compiler.getFrontendOpts().DashX.isPreprocessed());
    warn_about_device_macros(compiler.getPreprocessor());
    explain_missing_headers(compiler.getPreprocessor());
    return make_capture_checker();
  }
};

const FrontendPluginRegistry::Add<action> registration("sheaf", "SYCL attributes and warnings");

} // namespace
} // namespace sheaf::frontend
