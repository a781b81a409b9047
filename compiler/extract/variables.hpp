// Carries the program's own variables through extraction, for debuggers.
//
// A variable's type may refer to any of the host's debug information, all of which every copy of
// the kernel would then drag along. So the variable travels with a stand-in, which holds only a
// size and a place in a list that the host module keeps.
#pragma once

#include <llvm/IR/DebugInfoMetadata.h>

namespace sheaf::extract {

/// Null for the variables of SYCL's and the standard library's own functions.
llvm::DIType *stand_in_type(llvm::Module &host, const llvm::DILocalVariable &variable);

llvm::DILocalVariable *copy_of(const llvm::DILocalVariable &variable, llvm::DILocalScope *scope,
                               llvm::DIType *type);

/// Replaces the stand-ins by the real types, in a function that has moved into `host`.
void restore_variable_types(llvm::Function &function, const llvm::Module &host);
void drop_stand_in_list(llvm::Module &host);

} // namespace sheaf::extract
