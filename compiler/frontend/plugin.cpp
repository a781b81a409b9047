// The entry of lib/sheaf/frontend.so. It never walks function bodies, so its cost does not grow
// with the templates that a program instantiates.

#include "compiler/device_pass/compile.hpp"
#include "compiler/device_pass/nested.hpp"
#include "compiler/device_pass/preprocess.hpp"
#include "compiler/device_pass/ptx_dialect.hpp"
#include "compiler/frontend/attributes.hpp"
#include "compiler/frontend/captures.hpp"
#include "compiler/frontend/constants.hpp"
#include "compiler/frontend/kernel_errors.hpp"
#include "compiler/frontend/missing_headers.hpp"

#include <clang/AST/ASTConsumer.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendPluginRegistry.h>
#include <clang/Frontend/MultiplexConsumer.h>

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

    std::vector<std::unique_ptr<ASTConsumer>> consumers;
    if (device_pass::is_nested(compiler)) consumers.push_back(device_pass::accept_ptx(compiler));
    translate_kernel_attributes(compiler.getPreprocessor(),
                                compiler.getFrontendOpts().DashX.isPreprocessed());
    explain_missing_headers(compiler.getPreprocessor());
    consumers.push_back(make_capture_checker());
    consumers.push_back(make_constant_marker());
    if (!device_pass::is_nested(compiler)) {
      consumers.push_back(device_pass::make_starter(compiler));
      if (compiler.getFrontendOpts().ProgramAction == clang::frontend::ParseSyntaxOnly)
        consumers.push_back(make_kernel_error_finder(compiler));
    }
    return std::make_unique<MultiplexConsumer>(std::move(consumers));
  }
};

const FrontendPluginRegistry::Add<action> registration("sheaf", "SYCL's rules and device passes");
const FrontendPluginRegistry::Add<device_pass::preprocess_action>
    preprocessor("sheafcpp", "-E and -M for every pass");

} // namespace
} // namespace sheaf::frontend
