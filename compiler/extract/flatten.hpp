// Makes a function self-contained by inlining everything that it calls.
//
// The flattener works from the leaves up and simplifies each function before inlining it, so a
// helper is dealt with once for all the kernels of a file, and code behind a dead branch is gone
// before it can multiply. Source modules are never changed.
//
// Leaves: calls that cannot be inlined, for the verifier to judge, and calls of the long functions
//         that could be subroutines. Only a whole kernel shows whether those are worth sharing.
#pragma once

#include "compiler/extract/import.hpp"
#include "compiler/extract/simplify.hpp"

#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

namespace sheaf::extract {

/// Marks a call that was left in place for good. Its value completes "a kernel cannot call f:".
inline constexpr llvm::StringLiteral refused_attribute = "sheaf-refused";

inline constexpr llvm::StringLiteral too_large_to_inline =
    "inlining it would take the kernel beyond a million instructions";

void refuse(llvm::CallInst &call, const llvm::Twine &why);

class flattener {
public:
  flattener(const llvm::Module &model, definition_finder find, variable_typer type_of = nullptr,
            copy_editor edit = nullptr);

  /// A new module with flat copies of `functions`, under their own names, and with the long
  /// functions that those still call.
  std::unique_ptr<llvm::Module> isolate(llvm::ArrayRef<llvm::Function *> functions);

private:
  void flatten(llvm::Function &copy);
  void inline_all(llvm::Function &copy);
  void copy_out(llvm::Function &flat, importer &into_result);
  bool inline_calls(llvm::Function &caller, llvm::function_ref<bool(const llvm::Function &)> wanted,
                    bool may_continue = true);

  llvm::Module workshop;
  /// Keeps each variable's type in copies from the workshop, which has only the wanted variables.
  variable_typer same_type;
  importer imports;
  simplifier simplify;
  llvm::SmallPtrSet<const llvm::Function *, 16> in_progress;
  llvm::SmallPtrSet<const llvm::Function *, 16> may_be_shared;
  bool leaves_shared_calls = true;
};

} // namespace sheaf::extract
