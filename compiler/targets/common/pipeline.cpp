#include "compiler/targets/common/pipeline.hpp"

#include "compiler/kernel/debug.hpp"

#include "compiler/kernel/kernel.hpp"
#include "compiler/kernel/subroutines.hpp"

#include <llvm/ADT/StringSet.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Module.h>
#include <llvm/Pass.h>
#include <llvm/PassInfo.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Target/TargetMachine.h>

using namespace llvm;

namespace sheaf::targets {
namespace {

void keep_first_error(const DiagnosticInfo *info, void *errors) {
  auto &text = *static_cast<std::string *>(errors);
  if (info->getSeverity() != DS_Error || !text.empty()) return;
  raw_string_ostream out(text);
  DiagnosticPrinterRawOStream printer(out);
  info->print(printer);
}

/// Leaves passes out, for which LLVM offers only switches that hold for the whole process.
class back_end_passes : public legacy::PassManager {
public:
  explicit back_end_passes(const Module &module) {
    for (const Function &each : module) {
      // Straight-line strength reduction takes quadratic time.
      if (each.getInstructionCount() > longest_reduced_function) m_unwanted.insert("slsr");
      if (each.hasFnAttribute(keeps_indices_attribute)) m_unwanted.insert("loop-reduce");
    }
  }

  void add(Pass *pass) override {
    const PassInfo *known = Pass::lookupPassInfo(pass->getPassID());
    if (known && m_unwanted.contains(known->getPassArgument()))
      delete pass;
    else
      legacy::PassManager::add(pass);
  }

private:
  static constexpr unsigned longest_reduced_function = 3000;
  StringSet<> m_unwanted;
};

} // namespace

PreservedAnalyses step::run(Function &function, FunctionAnalysisManager &) const {
  rewrite(function);
  if (raw_ostream *const out = kernel::debug_output(kernel::debug_topic::steps))
    *out << "; after " << key << '\n' << function;
  return PreservedAnalyses::none();
}

void register_steps(PassBuilder &builder, ArrayRef<step> steps) {
  builder.registerPipelineParsingCallback(
      [steps](StringRef name, FunctionPassManager &passes, ArrayRef<PassBuilder::PipelineElement>) {
        const step *found = find_if(steps, [&](const step &each) { return each.key == name; });
        if (found != steps.end()) passes.addPass(step(*found));
        return found != steps.end();
      });
}

void run_pipeline(PassBuilder &&builder, Module &module, StringRef pipeline) {
  LoopAnalysisManager loops;
  FunctionAnalysisManager functions;
  CGSCCAnalysisManager calls;
  ModuleAnalysisManager modules;
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(calls);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, calls, modules);
  ModulePassManager passes;
  cantFail(builder.parsePassPipeline(passes, pipeline));
  passes.run(module, modules);
}

Error settle_subroutines(Function &kernel) {
  if (!kernel::inline_unfit_subroutines(kernel, kernel::reports_to_host))
    return createStringError("its functions that print or assert have to be inlined, which would "
                             "take it beyond a million instructions");
  kernel::inline_affordable_subroutines(kernel);
  return Error::success();
}

workspace::workspace() { m_context.setDiagnosticHandlerCallBack(keep_first_error, &m_errors); }

Expected<std::unique_ptr<Module>> workspace::copy_of(const Module &kernel) {
  SmallString<0> bitcode;
  raw_svector_ostream out(bitcode);
  WriteBitcodeToFile(kernel, out);
  return parseBitcodeFile(MemoryBufferRef(bitcode, kernel::entry_name), m_context);
}

std::string emit(Module &module, TargetMachine &target, CodeGenFileType form,
                 MachineModuleInfoWrapperPass *functions) {
  SmallString<0> bytes;
  {
    raw_svector_ostream out(bytes);
    back_end_passes passes(module);
    if (target.addPassesToEmitFile(passes, out, nullptr, form, /*DisableVerify=*/true, functions))
      module.getContext().emitError("this LLVM cannot write code for " +
                                    target.getTargetTriple().str());
    else
      passes.run(module);
  }
  return std::string(bytes);
}

} // namespace sheaf::targets
