// How a lowering that ends in one of LLVM's back ends runs its steps.
#pragma once

#include <llvm/IR/LLVMContext.h>
#include <llvm/IR/PassManager.h>
#include <llvm/Support/CodeGen.h>
#include <llvm/Support/Error.h>

#include <memory>
#include <string>

namespace llvm {
class MachineModuleInfoWrapperPass;
class PassBuilder;
class TargetMachine;
} // namespace llvm

namespace sheaf::targets {

struct step : llvm::PassInfoMixin<step> {
  /// The step's name in pipelines.
  llvm::StringRef key;
  void (*rewrite)(llvm::Function &);

  llvm::PreservedAnalyses run(llvm::Function &function, llvm::FunctionAnalysisManager &) const;
  static bool isRequired() { return true; }
};

/// `steps` must outlive `builder`.
void register_steps(llvm::PassBuilder &builder, llvm::ArrayRef<step> steps);

/// Uses `builder` up. `pipeline` is written as for `opt -passes=`.
void run_pipeline(llvm::PassBuilder &&builder, llvm::Module &module, llvm::StringRef pipeline);

/// Inlines the subroutines that print or fail, which only a GPU's entry can do. Also inlines all
/// others that the kernel can afford, since a call costs a GPU more than it does a CPU.
llvm::Error settle_subroutines(llvm::Function &kernel);

/// On a function, it keeps the back end from turning the module's indices into running pointers.
inline constexpr char keeps_indices_attribute[] = "sheaf-keeps-indices";

/// Runs the back end. The result is meaningless if the back end reports an error to the module's
/// context. The back end takes over `functions`, which may hold empty machine functions to fill.
std::string emit(llvm::Module &module, llvm::TargetMachine &target, llvm::CodeGenFileType form,
                 llvm::MachineModuleInfoWrapperPass *functions = nullptr);

/// A context of its own keeps a lowering's libraries and diagnostics away from the caller's.
class workspace {
public:
  workspace();

  llvm::Expected<std::unique_ptr<llvm::Module>> copy_of(const llvm::Module &kernel);

  /// The errors that passes have reported. Warnings are dropped: they concern loops and calls as
  /// the optimiser has left them.
  const std::string &errors() const { return m_errors; }

private:
  std::string m_errors;
  llvm::LLVMContext m_context;
};

} // namespace sheaf::targets
