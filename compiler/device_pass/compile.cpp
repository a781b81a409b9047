#include "compiler/device_pass/compile.hpp"

#include "compiler/device_pass/closures.hpp"
#include "compiler/device_pass/counterparts.hpp"
#include "compiler/device_pass/lazy_code.hpp"
#include "compiler/device_pass/modules.hpp"
#include "compiler/device_pass/nested.hpp"
#include "compiler/device_pass/ptx_dialect.hpp"

#include <sheaf/abi/annotations.hpp>

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Lex/Preprocessor.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/Module.h>

using namespace clang;

namespace sheaf::device_pass {
namespace {

void number_entries(const entry_list &entries) {
  for (const auto [index, entry] : llvm::enumerate(entries))
    if (entry) {
      // An entry from a module file has the number that it had there.
      entry->dropAttr<AnnotateAttr>();
      entry->addAttr(AnnotateAttr::CreateImplicit(
          entry->getASTContext(), abi::entry_annotation + std::to_string(index), nullptr, 0));
    }
}

/// One pass's IR. It stays empty if the pass fails.
struct pass_result {
  std::string bitcode;
  tested_macros tested;
};

class pass_consumer : public lazy_code {
public:
  pass_consumer(CompilerInstance &compiler, unsigned pass, const entry_list &host_entries,
                pass_result &result)
      : m_compiler(compiler), m_pass(pass), m_host_entries(host_entries), m_result(result) {}

private:
  void HandleTranslationUnit(ASTContext &context) override {
    m_result.tested = find_tested_macros(m_compiler.getPreprocessor());
    if (context.getDiagnostics().hasErrorOccurred()) return;
    const entry_list entries = find_counterparts(m_host_entries, find_entries(context));
    closure_checker closures;
    for (const auto [ours, theirs] : llvm::zip_equal(m_host_entries, entries))
      if (theirs) closures.check(*ours, *theirs);
    number_entries(entries);

    if (m_pass != portable) prepare_nvidia_builtins(m_compiler);
    llvm::LLVMContext ir_context;
    ir_context.setDiscardValueNames(true);
    const std::unique_ptr<llvm::Module> module = generate(m_compiler, entries, ir_context);
    if (!module) return;
    if (m_pass != portable) restore_ptx(*module);
    m_result.tested.target |= may_hold_ptx(*module);
    llvm::raw_string_ostream out(m_result.bitcode);
    llvm::WriteBitcodeToFile(*module, out);
  }

  CompilerInstance &m_compiler;
  unsigned m_pass;
  const entry_list &m_host_entries;
  pass_result &m_result;
};

class pass_action : public ASTFrontendAction {
public:
  pass_action(unsigned pass, const entry_list &host_entries)
      : m_pass(pass), m_host_entries(host_entries) {}

  pass_result result;

private:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &compiler, StringRef) override {
    return std::make_unique<pass_consumer>(compiler, m_pass, m_host_entries, result);
  }

  unsigned m_pass;
  const entry_list &m_host_entries;
};

void hand_over(CompilerInstance &host, unsigned pass, StringRef bitcode) {
  ASTContext &context = host.getASTContext();
  const std::string symbol = abi::device_code_prefix + std::to_string(pass);
  const QualType type = context.getConstantArrayType(
      context.CharTy, llvm::APInt(64, bitcode.size() + 1), nullptr, ArraySizeModifier::Normal, 0);
  const SourceLocation place =
      host.getSourceManager().getLocForStartOfFile(host.getSourceManager().getMainFileID());
  auto *variable = VarDecl::Create(context, context.getTranslationUnitDecl(), place, place,
                                   &context.Idents.get(symbol), type, nullptr, SC_None);
  variable->setInit(
      StringLiteral::Create(context, bitcode, StringLiteralKind::Ordinary, false, type, place));
  variable->addAttr(AsmLabelAttr::CreateImplicit(context, symbol));
  variable->addAttr(NoDebugAttr::CreateImplicit(context));
  // After --precompile, another process makes the object from the module file.
  if (host.getFrontendOpts().ProgramAction == frontend::GenerateModuleInterface) {
    context.getTranslationUnitDecl()->addHiddenDecl(variable);
    context.addModuleInitializer(context.getCurrentNamedModule(), variable);
  }
  host.getASTConsumer().HandleTopLevelDecl(DeclGroupRef(variable));
}

class starter : public ASTConsumer {
public:
  explicit starter(CompilerInstance &host) : m_host(host) {}

private:
  void HandleTranslationUnit(ASTContext &context) override {
    if (m_host.getFrontendOpts().DashX.getFormat() == InputKind::Precompiled) return;
    Preprocessor &preprocessor = m_host.getPreprocessor();
    if (preprocessor.TUKind == TU_Prefix) return record_tested_macros(preprocessor);
    const tested_macros tested = tested_by_host(m_host);
    if (!tested.any() || context.getDiagnostics().hasErrorOccurred()) return;

    write_device_modules(m_host);
    const entry_list entries = find_entries(context);
    run_needed_passes(m_host, tested, [&](unsigned pass, bool may_fail) {
      number_entries(entries);
      pass_action action(pass, entries);
      // What the portable pass cannot compile may be meant for NVIDIA.
      action.result.tested.target |= !run_nested(m_host, pass, may_fail, action);
      hand_over(m_host, pass, action.result.bitcode);
      return action.result.tested;
    });
    // The host's version of the kernels would only take time, unless coverage needs its lines.
    if (tested.device && !m_host.getCodeGenOpts().CoverageMapping)
      for (FunctionDecl *entry : entries)
        entry->setBody(CompoundStmt::CreateEmpty(context, 0, false));
  }

  CompilerInstance &m_host;
};

} // namespace

std::unique_ptr<ASTConsumer> make_starter(CompilerInstance &host) {
  return std::make_unique<starter>(host);
}

} // namespace sheaf::device_pass
