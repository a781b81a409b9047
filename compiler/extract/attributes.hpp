// Finds the user's function behind a kernel's entry, and applies the attributes that it has.
#pragma once

#include "compiler/extract/annotations.hpp"
#include "compiler/kernel/kernel.hpp"

#include <optional>

namespace sheaf::extract {

struct kernel_source {
  /// The user's call operator. Null for the kernels that Sheaf's headers write themselves.
  llvm::Function *body = nullptr;
  /// The features that a `device_has` attribute allows, if there is one.
  std::optional<std::uint32_t> allowed_features;
};

/// Completes `facts`, and reports attributes that make no sense.
kernel_source apply_attributes(llvm::Function &entry, const annotation_map &annotations,
                               kernel::properties &facts);

/// Warns if the finished `kernel` uses a feature that its `device_has` attribute leaves out.
void check_allowed_features(const llvm::Module &kernel, const kernel_source &source);

} // namespace sheaf::extract
