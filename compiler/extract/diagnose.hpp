// Tells the user why a kernel cannot be compiled: what it reaches, where, and through which calls.
// The call chain is read from the inlined source locations.
#pragma once

#include <llvm/ADT/Twine.h>
#include <llvm/IR/DiagnosticInfo.h>

namespace sheaf::extract {

enum class stage {
  /// Calls to SYCL_EXTERNAL functions may still be resolved.
  compile,
  link
};

/// Reports each fault of a finished kernel as an error. Returns true if there is no fault.
bool check_kernel(const llvm::Module &kernel, stage now);

/// What `check_kernel` would return, without a message.
bool is_sound(const llvm::Module &kernel, stage now);

/// Reports a matter that concerns a whole kernel. `place` may be null.
void report(const llvm::Function &entry, const llvm::DISubprogram *place,
            const llvm::Twine &message, llvm::DiagnosticSeverity severity = llvm::DS_Error);

} // namespace sheaf::extract
