#include "compiler/device_pass/preprocess.hpp"

#include "compiler/device_pass/nested.hpp"

#include <clang/AST/ASTConsumer.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/Utils.h>
#include <clang/Lex/Preprocessor.h>

using namespace clang;

namespace sheaf::device_pass {
namespace {

std::string preprocessed_text(CompilerInstance &compiler) {
  PreprocessorOutputOptions options = compiler.getPreprocessorOutputOpts();
  options.ShowCPP = true;
  std::string text;
  llvm::raw_string_ostream out(text);
  DoPrintPreprocessedInput(compiler.getPreprocessor(), &out, options);
  return text;
}

struct pass_action : PreprocessorFrontendAction {
  void ExecuteAction() override {
    text = preprocessed_text(getCompilerInstance());
    tested = find_tested_macros(getCompilerInstance().getPreprocessor());
  }

  std::string text;
  tested_macros tested;
};

} // namespace

bool preprocess_action::ParseArgs(const CompilerInstance &, const std::vector<std::string> &words) {
  m_prints = !llvm::is_contained(words, "dependencies");
  return true;
}

std::unique_ptr<ASTConsumer> preprocess_action::CreateASTConsumer(CompilerInstance &, StringRef) {
  llvm_unreachable("this action only preprocesses");
}

void preprocess_action::ExecuteAction() {
  CompilerInstance &host = getCompilerInstance();
  const std::string own = preprocessed_text(host);
  // Each branch comes before those of the older architectures.
  std::string branches;
  const auto add_branch = [&](unsigned pass, bool may_fail) {
    pass_action action;
    if (!run_nested(host, pass, may_fail, action)) action.text = "#error not for this device\n";
    const std::string test = pass == portable ? "defined(__SYCL_DEVICE_ONLY__)"
                                              : "defined(__NVPTX__) && __SYCL_CUDA_ARCH__ >= " +
                                                    std::to_string(pass * 10);
    branches = "if " + test + "\n" + action.text + "#el" + branches;
    // Only a compilation can tell whether the portable pass serves NVIDIA too.
    action.tested.target = true;
    return action.tested;
  };
  if (!host.getDiagnostics().hasErrorOccurred())
    run_needed_passes(host, tested_by_host(host), add_branch);

  const auto out = m_prints ? host.createDefaultOutputFile(false) : nullptr;
  if (!out) return;
  if (branches.empty()) {
    *out << own;
    return;
  }
  // Clang takes the file's name from a line marker on the first line.
  if (StringRef(own).starts_with("# 1 ")) *out << StringRef(own).split('\n').first << '\n';
  *out << '#' << branches << "se\n" << own << "#endif\n";
}

} // namespace sheaf::device_pass
