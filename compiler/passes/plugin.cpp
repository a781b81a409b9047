// The entry of lib/sheaf/passes.so, for clang's -fpass-plugin and opt's -load-pass-plugin.

#include "compiler/instrument/kernel.hpp"
#include "compiler/kernel/verify.hpp"
#include "compiler/passes/kernel_passes.hpp"
#include "compiler/specialise/assume.hpp"

#include <llvm/Passes/PassBuilder.h>
#include <llvm/Plugins/PassPlugin.h>
#include <llvm/Support/CommandLine.h>

using namespace llvm;

namespace sheaf::passes {
namespace {

cl::list<std::string> setting_words("sheaf", cl::value_desc("key=value"),
                                    cl::desc("How Sheaf lowers kernels"));

struct verify_pass : PassInfoMixin<verify_pass> {
  PreservedAnalyses run(Module &module, ModuleAnalysisManager &) {
    std::string faults;
    for (const kernel::violation &found : kernel::verify(module)) faults += "\n" + found.describe();
    if (!faults.empty()) module.getContext().emitError("invalid neutral kernel:" + faults);
    return PreservedAnalyses::all();
  }
  static bool isRequired() { return true; }
};

/// Prints the neutral kernels that `extract_pass` has made, as the lowerings would get them.
struct print_pass : PassInfoMixin<print_pass> {
  explicit print_pass(std::shared_ptr<extraction> state) : state(std::move(state)) {}
  PreservedAnalyses run(Module &, ModuleAnalysisManager &) {
    for (const extracted_kernel &kernel : state->kernels)
      for (const auto &edition : kernel.editions) {
        if (state->how.check) instrument::instrument_kernel(*edition, *state->how.check);
        outs() << *edition;
      }
    return PreservedAnalyses::all();
  }
  static bool isRequired() { return true; }
  std::shared_ptr<extraction> state;
};

void register_passes(PassBuilder &builder) {
  const auto state = std::make_shared<extraction>();
  const auto add_extraction = [state](ModulePassManager &passes) {
    state->setting_words = setting_words;
    passes.addPass(extract_pass(state, extract_pass::turn::before_counters));
  };

  builder.registerPipelineStartEPCallback([=](ModulePassManager &passes, OptimizationLevel level) {
    add_extraction(passes);
    if (level == OptimizationLevel::O0) state->setting_words.emplace_back("optimize=no");
  });
  builder.registerPipelineEarlySimplificationEPCallback(
      [=](ModulePassManager &passes, OptimizationLevel, ThinOrFullLTOPhase) {
        passes.addPass(extract_pass(state, extract_pass::turn::after_counters));
      });
  builder.registerOptimizerLastEPCallback(
      [=](ModulePassManager &passes, OptimizationLevel, ThinOrFullLTOPhase) {
        passes.addPass(embed_pass(state));
      });
  builder.registerPipelineParsingCallback(
      [=](StringRef name, ModulePassManager &passes, ArrayRef<PassBuilder::PipelineElement>) {
        if (name == "sheaf-extract") {
          add_extraction(passes);
          passes.addPass(extract_pass(state, extract_pass::turn::after_counters));
        } else if (name == "sheaf-embed") {
          passes.addPass(embed_pass(state));
        } else if (name == "sheaf-print-kernels") {
          passes.addPass(print_pass(state));
        } else if (name == "sheaf-verify") {
          passes.addPass(verify_pass());
        } else {
          return false;
        }
        return true;
      });

  for (const targets::table table; const auto &each : table.all) each->register_passes(builder);
  specialise::register_passes(builder);
}

} // namespace
} // namespace sheaf::passes

extern "C" LLVM_ATTRIBUTE_VISIBILITY_DEFAULT PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "Sheaf", SHEAF_VERSION, sheaf::passes::register_passes};
}
