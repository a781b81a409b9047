#pragma once

#include <llvm/Support/ErrorHandling.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace sheaf::targets::cpu {

/// Adds neither the callee's attributes nor lifetime markers to the caller.
inline void inline_call(llvm::CallBase &call) {
  llvm::InlineFunctionInfo details;
  const llvm::InlineResult result = llvm::InlineFunction(call, details, false, nullptr, false);
  if (!result.isSuccess()) llvm::reportFatalInternalError(result.getFailureReason());
}

} // namespace sheaf::targets::cpu
