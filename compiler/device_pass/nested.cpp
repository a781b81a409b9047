#include "compiler/device_pass/nested.hpp"

#include "compiler/device_pass/modules.hpp"
#include "compiler/device_pass/ptx_dialect.hpp"

#include <clang/Basic/DiagnosticLex.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <clang/Serialization/ASTReader.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/TimeProfiler.h>

#include <set>

using namespace clang;

namespace sheaf::device_pass {
namespace {

constexpr const char *nested_mark = "sheaf-nested";

/// The host's pass has shown nearly all warnings. Build scripts look for a `#warning` of the
/// device's.
class message_filter : public ForwardingDiagnosticConsumer {
  using ForwardingDiagnosticConsumer::ForwardingDiagnosticConsumer;

  void HandleDiagnostic(DiagnosticsEngine::Level level, const Diagnostic &message) override {
    if (level != DiagnosticsEngine::Note)
      m_is_shown = level >= DiagnosticsEngine::Error || message.getID() == diag::pp_hash_warning ||
                   message.getID() == diag::warn_pragma_message;
    if (m_is_shown) ForwardingDiagnosticConsumer::HandleDiagnostic(level, message);
  }

  bool m_is_shown = false;
};

void drop_outputs(CompilerInvocation &nested) {
  FrontendOptions &front = nested.getFrontendOpts();
  front.ProgramAction = frontend::ParseSyntaxOnly;
  front.OutputFile.clear();
  front.ModuleOutputPath.clear();
  front.StatsFile.clear();
  front.GenReducedBMI = false;
  front.DisableFree = false;
  nested.getDependencyOutputOpts() = {};
  nested.getHeaderSearchOpts().Verbose = false;

  DiagnosticOptions &messages = nested.getDiagnosticOpts();
  // What -Werror lets pass for the host is not to fail here, say for a function that only the host
  // calls.
  llvm::erase_if(messages.Warnings, [](StringRef each) { return !each.starts_with("no-"); });
  messages.PedanticErrors = false;
  messages.VerifyDiagnostics = false;
  messages.DiagnosticLogFile.clear();
  messages.DiagnosticSerializationFile.clear();

  CodeGenOptions &code = nested.getCodeGenOpts();
  // Under coverage the counters stay, and extraction joins them to the host's.
  if (!code.CoverageMapping) code.setProfileInstr(llvm::driver::ProfileInstrKind::ProfileNone);
  code.CoverageMapping = code.MCDCCoverage = false;
  code.TimePasses = false;
}

/// A pipe cannot be read twice.
void reuse_piped_input(CompilerInvocation &nested, const CompilerInstance &host) {
  FrontendInputFile &input = nested.getFrontendOpts().Inputs.front();
  if (input.getFile() != "-" && llvm::sys::fs::is_regular_file(input.getFile())) return;
  const SourceManager &sources = host.getSourceManager();
  input = {sources.getBufferOrFake(sources.getMainFileID()), input.getKind()};
}

void read_precompiled_header_as_text(PreprocessorOptions &options, const CompilerInstance &host) {
  const std::string header = host.getASTReader()->getOriginalSourceFile().str();
  options.ImplicitPCHInclude.clear();
  const auto is_that_header = [&](const std::string &other) {
    return llvm::sys::fs::equivalent(header, other);
  };
  if (llvm::none_of(options.Includes, is_that_header))
    options.Includes.insert(options.Includes.begin(), header);
}

std::shared_ptr<CompilerInvocation> invocation_for(CompilerInstance &host, unsigned pass) {
  auto nested = std::make_shared<CompilerInvocation>(host.getInvocation());
  FrontendOptions &front = nested->getFrontendOpts();
  front.PluginArgs[nested_mark] = {};
  drop_outputs(*nested);
  reuse_piped_input(*nested, host);
  import_device_modules(*nested, host, pass);

  PreprocessorOptions &text = nested->getPreprocessorOpts();
  define_macros(text, pass);
  if (!text.ImplicitPCHInclude.empty() && precompiled_header_tests_macros(host.getPreprocessor()))
    read_precompiled_header_as_text(text, host);
  if (!text.ImplicitPCHInclude.empty())
    text.Includes.emplace_back("sheaf/device_pass/spirv_builtins.hpp");
  return nested;
}

/// The settings that the driver gives the pass plugin: see compiler/embed/settings.hpp.
struct named_targets {
  explicit named_targets(const CompilerInstance &host) {
    bool is_checked = false;
    for (StringRef word : host.getFrontendOpts().LLVMArgs) {
      has_spirv |= word == "-sheaf=target=spirv";
      is_checked |= word.starts_with("-sheaf=check=");
      if (unsigned number = 0;
          word.consume_front("-sheaf=cuda-arch=") && !word.getAsInteger(10, number))
        architectures.insert(number);
    }
    // The checker runs on the CPU alone.
    if (is_checked) architectures.clear();
  }

  std::set<unsigned> architectures;
  bool has_spirv = false;
};

} // namespace

bool is_nested(const CompilerInstance &compiler) {
  return compiler.getFrontendOpts().PluginArgs.contains(nested_mark);
}

bool run_nested(CompilerInstance &host, unsigned pass, bool may_fail, FrontendAction &action) {
  const std::string title = pass == portable ? "devices" : "sm_" + std::to_string(pass);
  const llvm::TimeTraceScope timer("SheafDevicePass", title);
  CompilerInstance nested(invocation_for(host, pass), host.getPCHContainerOperations());
  nested.setVirtualFileSystem(host.getVirtualFileSystemPtr());
  nested.setVerboseOutputStream(llvm::nulls());
  if (may_fail)
    nested.createDiagnostics(new IgnoringDiagConsumer);
  else
    nested.createDiagnostics(new message_filter(host.getDiagnosticClient()));
  // The host's dependency file then lists the headers that only this pass reads.
  nested.getDependencyCollectors() = host.getDependencyCollectors();

  if (pass != portable) add_nvidia_target(nested, pass);
  nested.ExecuteAction(action);
  if (!nested.getDiagnostics().hasErrorOccurred()) return true;
  if (DiagnosticsEngine &diagnostics = host.getDiagnostics(); !may_fail)
    diagnostics.Report(diagnostics.getCustomDiagID(DiagnosticsEngine::Error,
                                                   "this file does not compile for %0, where "
                                                   "'__SYCL_DEVICE_ONLY__' is defined"))
        << title;
  return false;
}

tested_macros tested_by_host(const CompilerInstance &host) {
  Preprocessor &preprocessor = host.getPreprocessor();
  if (imports_marked_module(host)) return {true, true, true};
  const bool has_sycl =
      preprocessor.isMacroDefined("SHEAF_EXPORT") || preprocessor.isMacroDefined("SYCL_EXTERNAL");
  const bool hides_macros = meets_modules(host) || host.getFrontendOpts().DashX.isPreprocessed();
  return has_sycl || hides_macros ? find_tested_macros(preprocessor) : tested_macros();
}

void run_needed_passes(CompilerInstance &host, tested_macros by_host, pass_runner run) {
  const named_targets named(host);
  bool tests_target = by_host.target;
  if (by_host.device)
    tests_target |= run(portable, !named.architectures.empty() && !named.has_spirv).target;
  if (!tests_target) return;
  for (const unsigned architecture : named.architectures)
    if (host.getDiagnostics().hasErrorOccurred() ||
        !(run(architecture, false).architecture || by_host.architecture))
      return;
}

} // namespace sheaf::device_pass
