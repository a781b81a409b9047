// Finds each of the host's kernels in a device pass.
//
// Symbols will not do: a lambda's symbol counts the lambdas before it, and one pass may see more of
// them. So a lambda is known by its place in the source. Kernels that are then left over are
// matched without the places, as when `#ifdef` chooses between two lambdas, and last by their names
// alone.
#pragma once

#include <llvm/ADT/ArrayRef.h>

#include <vector>

namespace clang {
class ASTContext;
class FunctionDecl;
} // namespace clang

namespace sheaf::device_pass {

using entry_list = std::vector<clang::FunctionDecl *>;

/// The instances of `sycl::detail::kernel_entry<Name, Body>`.
entry_list find_entries(clang::ASTContext &context);

/// For each of the host's entries, the device's entry or null.
entry_list find_counterparts(const entry_list &host, const entry_list &device);

} // namespace sheaf::device_pass
