// Stands in for clang's -E and -M, which know only the host's pass.
//
// The output of -E holds every pass's text, in the branches of one `#if`. So compiling that output
// gives the same object, and ccache sees a change to code that only devices read.
#pragma once

#include <clang/Frontend/FrontendAction.h>

namespace sheaf::device_pass {

/// With the argument `dependencies`, it writes only the dependency file.
class preprocess_action : public clang::PluginASTAction {
  bool ParseArgs(const clang::CompilerInstance &, const std::vector<std::string> &words) override;
  bool usesPreprocessorOnly() const override { return true; }
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance &,
                                                        llvm::StringRef) override;
  void ExecuteAction() override;

  bool m_prints = true;
};

} // namespace sheaf::device_pass
