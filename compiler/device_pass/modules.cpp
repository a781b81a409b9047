#include "compiler/device_pass/modules.hpp"

#include "compiler/device_pass/nested.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendActions.h>
#include <clang/Serialization/ASTReader.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>

using namespace clang;

namespace sheaf::device_pass {
namespace {

IdentifierInfo &mark_of(StringRef module, ASTContext &context) {
  return context.Idents.get("__sheaf_has_device_modules_" + llvm::toHex(module));
}

std::string file_for(StringRef host_file, unsigned pass) {
  return (host_file + ".device" + Twine(pass)).str();
}

/// Empty if there is none.
StringRef module_output(const CompilerInstance &host) {
  const FrontendOptions &front = host.getFrontendOpts();
  const Module *own = host.getASTContext().getCurrentNamedModule();
  if (!own || !own->isInterfaceOrPartition()) return "";
  const bool is_main_output = front.ProgramAction == frontend::GenerateModuleInterface ||
                              front.ProgramAction == frontend::GenerateReducedModuleInterface;
  return is_main_output && front.ModuleOutputPath.empty() ? front.OutputFile
                                                          : front.ModuleOutputPath;
}

SmallVector<const serialization::ModuleFile *> imports_of(const CompilerInstance &host) {
  SmallVector<const serialization::ModuleFile *> files;
  if (const auto reader = host.getASTReader())
    for (const serialization::ModuleFile &file : reader->getModuleManager())
      if (file.StandardCXXModule) files.push_back(&file);
  return files;
}

bool is_marked(const serialization::ModuleFile &file, ASTContext &context) {
  return !context.getTranslationUnitDecl()->lookup(&mark_of(file.ModuleName, context)).empty();
}

void mark_own_module(ASTContext &context) {
  Module *own = context.getCurrentNamedModule();
  auto *mark = TypedefDecl::Create(context, context.getTranslationUnitDecl(), own->DefinitionLoc,
                                   own->DefinitionLoc, &mark_of(own->Name, context),
                                   context.getTrivialTypeSourceInfo(context.IntTy));
  mark->setModuleOwnershipKind(Decl::ModuleOwnershipKind::VisibleWhenImported);
  mark->setLocalOwningModule(own);
  context.getTranslationUnitDecl()->addDecl(mark);
}

struct module_action : GenerateReducedModuleInterfaceAction {
  explicit module_action(std::string file) : file(std::move(file)) {}
  bool PrepareToExecuteAction(CompilerInstance &compiler) override {
    compiler.getFrontendOpts().OutputFile = file;
    return true;
  }
  std::string file;
};

} // namespace

bool meets_modules(const CompilerInstance &host) {
  return host.hasASTContext() && (!module_output(host).empty() || !imports_of(host).empty());
}

bool imports_marked_module(const CompilerInstance &host) {
  return llvm::any_of(imports_of(host),
                      [&](const auto *file) { return is_marked(*file, host.getASTContext()); });
}

void import_device_modules(CompilerInvocation &nested, const CompilerInstance &host,
                           unsigned pass) {
  for (const serialization::ModuleFile *file : imports_of(host)) {
    if (!is_marked(*file, host.getASTContext())) continue;
    nested.getHeaderSearchOpts().PrebuiltModuleFiles[file->ModuleName] =
        file_for(file->FileName, pass);
    llvm::erase_if(nested.getFrontendOpts().ModuleFiles, [&](const std::string &named) {
      return llvm::sys::fs::equivalent(named, file->FileName);
    });
  }
}

void write_device_modules(CompilerInstance &host) {
  const StringRef output = module_output(host);
  if (output.empty()) return;
  mark_own_module(host.getASTContext());
  // An importer may run any of the passes.
  constexpr tested_macros all{true, true, true};
  run_needed_passes(host, all, [&](unsigned pass, bool may_fail) {
    module_action action(file_for(output, pass));
    if (!run_nested(host, pass, may_fail, action)) std::remove(action.file.c_str());
    return all;
  });
}

} // namespace sheaf::device_pass
