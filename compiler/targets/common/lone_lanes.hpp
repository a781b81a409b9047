// For code that cannot tell which work-items run in step: each finds itself alone.
#pragma once

#include "compiler/kernel/builtins.hpp"
#include "compiler/targets/common/rewriting.hpp"

#include <llvm/IR/IRBuilder.h>

namespace sheaf::targets {

inline void answer_active_lanes_alone(llvm::Function &kernel) {
  for (llvm::CallInst *call : kernel::calls_to(kernel, kernel::builtin::active_lanes)) {
    llvm::IRBuilder<> build(call);
    llvm::Value *own =
        build.CreateCall(kernel::declare(*kernel.getParent(), kernel::builtin::sub_group_local_id));
    replace(*call, build.CreateShl(build.getInt32(1), own));
  }
}

} // namespace sheaf::targets
