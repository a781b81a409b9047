// Generates IR for only what kernels and SYCL_EXTERNAL functions reach. A device pass parses all
// the host's code too, but that code need not make sense there, and would take time.
#pragma once

#include <clang/AST/ASTConsumer.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <llvm/ADT/ArrayRef.h>

#include <vector>

namespace sheaf::device_pass {

class lazy_code : public clang::ASTConsumer {
public:
  bool HandleTopLevelDecl(clang::DeclGroupRef group) override;
  void HandleCXXStaticMemberVarInstantiation(clang::VarDecl *variable) override;

protected:
  /// Call once, at the end of the file. Returns null after an error.
  std::unique_ptr<llvm::Module> generate(const clang::CompilerInstance &compiler,
                                         llvm::ArrayRef<clang::FunctionDecl *> entries,
                                         llvm::LLVMContext &context);

private:
  void offer(clang::Decl &declaration);

  std::vector<clang::Decl *> m_parsed;
  /// Set while `generate` runs, when a precompiled header may still deliver declarations.
  clang::CodeGenerator *m_generator = nullptr;
};

} // namespace sheaf::device_pass
