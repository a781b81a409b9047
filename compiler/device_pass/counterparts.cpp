#include "compiler/device_pass/counterparts.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/Mangle.h>
#include <clang/Basic/SourceManager.h>
#include <llvm/ADT/StringMap.h>

using namespace clang;

namespace sheaf::device_pass {
namespace {

bool is_lambda(const NamedDecl *declaration) {
  const auto *record = dyn_cast<CXXRecordDecl>(declaration);
  return record && record->isLambda();
}

UnsignedOrNone number_by_place(ASTContext &context, const NamedDecl *declaration) {
  if (!is_lambda(declaration)) return std::nullopt;
  const SourceManager &sources = context.getSourceManager();
  const PresumedLoc place = sources.getPresumedLoc(sources.getFileLoc(declaration->getLocation()));
  return place.isValid() ? (place.getLine() % (1U << 20) << 10) + place.getColumn() % 1000 + 1 : 1;
}

UnsignedOrNone number_alike(ASTContext &, const NamedDecl *declaration) {
  return is_lambda(declaration) ? UnsignedOrNone(1U) : std::nullopt;
}

struct key_rule {
  ItaniumMangleContext::DiscriminatorOverrideTy number;
  /// How many of `Name` and `Body` count.
  unsigned arguments;
};

constexpr key_rule rules[] = {{number_by_place, 2}, {number_alike, 2}, {number_alike, 1}};

std::string key_of(const FunctionDecl &entry, const key_rule &rule) {
  ASTContext &context = entry.getASTContext();
  // A mangler numbers unnamed types as it meets them, so each key gets a new mangler.
  const std::unique_ptr<MangleContext> mangler(
      ItaniumMangleContext::create(context, context.getDiagnostics(), rule.number));
  std::string key;
  llvm::raw_string_ostream out(key);
  for (const TemplateArgument &argument :
       entry.getTemplateSpecializationArgs()->asArray().take_front(rule.arguments))
    mangler->mangleCanonicalTypeName(argument.getAsType(), out);
  return key;
}

template <class Found>
Found *find_in(const DeclContext *scope, ASTContext &context, StringRef name) {
  return scope ? scope->lookup(&context.Idents.get(name)).find_first<Found>() : nullptr;
}

} // namespace

entry_list find_entries(ASTContext &context) {
  const auto *sycl = find_in<NamespaceDecl>(context.getTranslationUnitDecl(), context, "sycl");
  const auto *detail = find_in<NamespaceDecl>(sycl, context, "detail");
  entry_list entries;
  if (const auto *pattern = find_in<FunctionTemplateDecl>(detail, context, "kernel_entry"))
    llvm::copy_if(pattern->specializations(), std::back_inserter(entries),
                  [](const FunctionDecl *each) { return each->isDefined(); });
  return entries;
}

entry_list find_counterparts(const entry_list &host, const entry_list &device) {
  entry_list matched(host.size()), spare = device;
  for (const key_rule &rule : rules) {
    struct alike {
      SmallVector<std::size_t, 1> host, device;
    };
    llvm::StringMap<alike> groups;
    for (const auto [index, entry] : llvm::enumerate(host))
      if (!matched[index]) groups[key_of(*entry, rule)].host.push_back(index);
    for (const auto [index, entry] : llvm::enumerate(spare))
      if (entry) groups[key_of(*entry, rule)].device.push_back(index);

    // Lambdas of one macro share a place. If both passes have as many, their order tells them
    // apart.
    for (const auto &group : groups)
      if (const alike &each = group.second; each.host.size() == each.device.size())
        for (const auto [ours, theirs] : llvm::zip_equal(each.host, each.device))
          matched[ours] = std::exchange(spare[theirs], nullptr);
  }
  return matched;
}

} // namespace sheaf::device_pass
