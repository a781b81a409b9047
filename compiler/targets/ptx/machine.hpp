// LLVM's NVPTX back end, set up for Sheaf's kernels.
#pragma once

#include <llvm/Support/Error.h>

#include <memory>

namespace llvm {
class Module;
class TargetMachine;
} // namespace llvm

namespace sheaf::targets::ptx {

llvm::Expected<std::unique_ptr<llvm::TargetMachine>> make_machine(unsigned architecture,
                                                                  unsigned least_isa = 0);

/// Gives a neutral module the target's triple and layout, and debug information that PTX can hold.
void retarget(llvm::Module &module, const llvm::TargetMachine &target, bool line_tables);

} // namespace sheaf::targets::ptx
