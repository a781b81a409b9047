#include "compiler/device_pass/lazy_code.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/GlobalDecl.h>
#include <clang/Frontend/CompilerInstance.h>
#include <llvm/IR/Module.h>

using namespace clang;

namespace sheaf::device_pass {
namespace {

bool is_external(const FunctionDecl &function) {
  return llvm::any_of(function.specific_attrs<AnnotateAttr>(), [](const AnnotateAttr *each) {
    return each->getAnnotation() == "sheaf.external";
  });
}

/// No kernel can use such a variable, and its initialiser may reach all of the host's code.
bool is_initialised_at_run_time(const VarDecl &variable) {
  const Expr *value = variable.getInit();
  return value && value->HasSideEffects(variable.getASTContext()) && !variable.evaluateValue();
}

} // namespace

bool lazy_code::HandleTopLevelDecl(DeclGroupRef group) {
  for (Decl *declaration : group)
    if (m_generator)
      offer(*declaration);
    else
      m_parsed.push_back(declaration);
  return true;
}

void lazy_code::HandleCXXStaticMemberVarInstantiation(VarDecl *variable) {
  HandleTopLevelDecl(DeclGroupRef(variable));
}

void lazy_code::offer(Decl &declaration) {
  if (declaration.isTemplated()) return;
  if (isa<NamespaceDecl, LinkageSpecDecl, ExportDecl>(declaration)) {
    for (Decl *inner : cast<DeclContext>(declaration).decls()) offer(*inner);
    return;
  }
  if (auto *function = dyn_cast<FunctionDecl>(&declaration)) {
    // Clang emits an inline function only once something uses it.
    if (function->doesThisDeclarationHaveABody() && !is_external(*function))
      function->setImplicitlyInline();
  } else if (const auto *variable = dyn_cast<VarDecl>(&declaration)) {
    if (is_initialised_at_run_time(*variable)) return;
  } else if (!isa<CXXRecordDecl>(declaration)) {
    return;
  }
  m_generator->HandleTopLevelDecl(DeclGroupRef(&declaration));
}

std::unique_ptr<llvm::Module> lazy_code::generate(const CompilerInstance &compiler,
                                                  ArrayRef<FunctionDecl *> entries,
                                                  llvm::LLVMContext &context) {
  const std::unique_ptr<CodeGenerator> generator = CreateLLVMCodeGen(compiler, "device", context);
  generator->Initialize(compiler.getASTContext());
  m_generator = generator.get();
  for (Decl *declaration : m_parsed) offer(*declaration);
  for (FunctionDecl *entry : entries)
    if (entry) generator->GetAddrOfGlobal(entry, false);
  generator->HandleTranslationUnit(compiler.getASTContext());
  m_generator = nullptr;
  return generator->ReleaseModule();
}

} // namespace sheaf::device_pass
