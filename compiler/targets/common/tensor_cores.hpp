// Only NVIDIA's GPUs have tensor cores that Sheaf uses.
#pragma once

#include "compiler/kernel/builtins.hpp"
#include "compiler/targets/common/rewriting.hpp"

#include <llvm/IR/Constants.h>
#include <llvm/IR/Instructions.h>

namespace sheaf::targets {

/// Makes the kernel take its portable path, and removes the calls that are then never reached.
inline void decline_tensor_cores(llvm::Function &function) {
  using enum kernel::builtin;
  for (llvm::CallInst *call : instructions_of<llvm::CallInst>(function)) {
    const auto which = kernel::builtin_called_by(*call);
    if (which == multiply_tiles || which == load_blocks)
      call->eraseFromParent();
    else if (which == has_tensor_cores || which == is_aligned || which == transpose_block)
      replace(*call, llvm::Constant::getNullValue(call->getType()));
  }
}

} // namespace sheaf::targets
