// The host fills a kernel's closure and the device reads its bytes, so both passes must lay it out
// alike. Equal sizes do not show that: `[=]` captures in the order of use.
#pragma once

#include <clang/AST/Type.h>
#include <llvm/ADT/DenseSet.h>

namespace sheaf::device_pass {

class closure_checker {
public:
  /// Reports an error in the device pass, which names the member that differs.
  void check(const clang::FunctionDecl &host_entry, const clang::FunctionDecl &device_entry);

private:
  /// Returns false if it has reported an error.
  bool compare(clang::QualType host, clang::QualType device, const std::string &path);

  llvm::DenseSet<std::pair<const clang::Decl *, const clang::Decl *>> m_alike;
};

} // namespace sheaf::device_pass
