// Runs LLVM's own passes, named as `opt -passes=` names them. `narrow-indvars` is `indvars`
// without its widening of counters, which would double their registers in vector code.
// `requested-unroll` unrolls only the loops whose metadata asks for it.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <memory>

namespace llvm {
class Function;
class TargetMachine;
} // namespace llvm

namespace sheaf::spmd {

class pass_runner {
public:
  /// `machine` may be null, which makes cost decisions generic.
  explicit pass_runner(llvm::TargetMachine *machine);
  ~pass_runner();

  /// No analysis outlives the call, so the IR may be edited freely between calls.
  void run(llvm::Function &function, llvm::StringRef pipeline);

private:
  struct managers;
  std::unique_ptr<managers> m_managers;
};

} // namespace sheaf::spmd
