// A plugin that confines clang-tidy to the project's own declarations. Any check that asks for a
// node's parent would otherwise walk all of LLVM's or SYCL's headers, at ten times the cost.

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/ASTContext.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Frontend/FrontendPluginRegistry.h>

using namespace clang;

namespace {

class narrower : public ASTConsumer {
  void HandleTranslationUnit(ASTContext &context) override {
    std::vector<Decl *> own;
    for (Decl *each : context.getTranslationUnitDecl()->noload_decls())
      if (const SourceLocation place = each->getLocation();
          place.isValid() && !context.getSourceManager().isInSystemHeader(place))
        own.push_back(each);
    context.setTraversalScope(own);
  }
};

class action : public PluginASTAction {
  ActionType getActionType() override { return AddBeforeMainAction; }
  bool ParseArgs(const CompilerInstance &, const std::vector<std::string> &) override {
    return true;
  }
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &, StringRef) override {
    return std::make_unique<narrower>();
  }
};

const FrontendPluginRegistry::Add<action> registration("tidy-scope", "Skips outside headers");

} // namespace
