// Copies functions into another module of the same context, one body at a time.
//
// Whatever a body mentions comes along: a constant with its initialiser, anything else as a
// declaration. Attributes that describe the host stay behind, and debug information shrinks to line
// tables under one new compile unit, and to the variables that are asked for. So the copy holds
// nothing else of the source module.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/Transforms/Utils/ValueMapper.h>

#include <functional>

namespace sheaf::extract {

/// Marks a function, defined or not, as SYCL_EXTERNAL.
inline constexpr llvm::StringLiteral external_attribute = "sheaf-external";

/// This prefix starts the name of a copy whose source has a body. A program's own function called
/// `sinf` is thus never taken for the C library's.
inline constexpr llvm::StringLiteral defined_prefix = "defined.";

/// Stands for every function and for the type information in a copied virtual table.
inline constexpr llvm::StringLiteral virtual_slot_name = "sheaf.virtual_slot";

/// Finds the body of a function that its own module only declares. May return null.
using definition_finder = std::function<llvm::Function *(const llvm::Function &declaration)>;

/// The type that a variable has in the copy. Null leaves the variable out.
using variable_typer = std::function<llvm::DIType *(const llvm::DILocalVariable &)>;

/// Changes each function as soon as it has been copied.
using copy_editor = std::function<void(llvm::Function &)>;

class importer final : private llvm::ValueMaterializer {
public:
  /// `model` supplies the target, and says whether debug information is to be emitted.
  importer(llvm::Module &destination, const llvm::Module &model, definition_finder find = nullptr,
           variable_typer type_of = nullptr, copy_editor edit = nullptr);

  llvm::Function &declare(llvm::Function &source);

  /// Gives a result of `declare` its body. Returns false if `copy` already has a body, or if there
  /// is no body to give.
  bool define(llvm::Function &copy);

private:
  llvm::Value *materialize(llvm::Value *source) override;
  llvm::Constant *map(llvm::Constant &source);
  llvm::Function *import_function(llvm::Function &source);
  llvm::GlobalVariable *import_variable(llvm::GlobalVariable &source);
  llvm::DISubprogram *import_subprogram(const llvm::DISubprogram *source, llvm::StringRef symbol);
  llvm::DILocalScope *import_scope(const llvm::DILocalScope *source);
  llvm::DILocation *import_location(const llvm::DILocation *source);
  void import_variables(llvm::Instruction &source, llvm::Instruction &copy);

  llvm::Module &destination;
  definition_finder find;
  variable_typer type_of;
  copy_editor edit;
  llvm::DICompileUnit *unit;
  llvm::ValueToValueMapTy values;
  llvm::DenseMap<llvm::Function *, llvm::Function *> bodies_to_copy;
  llvm::DenseMap<const llvm::DISubprogram *, llvm::DISubprogram *> subprograms;
  llvm::DenseMap<const llvm::DILexicalBlock *, llvm::DILexicalBlock *> blocks;
  llvm::DenseMap<const llvm::DILocation *, llvm::DILocation *> locations;
};

} // namespace sheaf::extract
