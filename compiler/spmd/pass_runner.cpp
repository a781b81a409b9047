#include "compiler/spmd/pass_runner.hpp"

#include <llvm/Passes/PassBuilder.h>
#include <llvm/Passes/StandardInstrumentations.h>
#include <llvm/Transforms/Scalar/IndVarSimplify.h>
#include <llvm/Transforms/Scalar/LoopUnrollPass.h>

using namespace llvm;

namespace sheaf::spmd {

struct pass_runner::managers {
  explicit managers(TargetMachine *machine) : builder(machine, {}, std::nullopt, &callbacks) {
    time_trace.registerCallbacks(callbacks);
    builder.registerModuleAnalyses(modules);
    builder.registerCGSCCAnalyses(call_graphs);
    builder.registerFunctionAnalyses(functions);
    builder.registerLoopAnalyses(loops);
    builder.crossRegisterProxies(loops, functions, call_graphs, modules);
    builder.registerPipelineParsingCallback(
        [](StringRef name, LoopPassManager &passes, ArrayRef<PassBuilder::PipelineElement>) {
          if (name != "narrow-indvars") return false;
          passes.addPass(IndVarSimplifyPass(/*WidenIndVars=*/false));
          return true;
        });
    builder.registerPipelineParsingCallback(
        [](StringRef name, FunctionPassManager &passes, ArrayRef<PassBuilder::PipelineElement>) {
          if (name != "requested-unroll") return false;
          passes.addPass(LoopUnrollPass(LoopUnrollOptions(2, /*OnlyWhenForced=*/true)));
          return true;
        });
  }

  PassInstrumentationCallbacks callbacks;
  /// Names each pass in the report of -ftime-trace.
  TimeProfilingPassesHandler time_trace;
  PassBuilder builder;
  LoopAnalysisManager loops;
  FunctionAnalysisManager functions;
  CGSCCAnalysisManager call_graphs;
  ModuleAnalysisManager modules;
};

pass_runner::pass_runner(TargetMachine *machine)
    : m_managers(std::make_unique<managers>(machine)) {}

pass_runner::~pass_runner() = default;

void pass_runner::run(Function &function, StringRef pipeline) {
  FunctionPassManager passes;
  if (Error error = m_managers->builder.parsePassPipeline(passes, pipeline))
    reportFatalInternalError(std::move(error));
  passes.run(function, m_managers->functions);
  m_managers->functions.clear();
}

} // namespace sheaf::spmd
