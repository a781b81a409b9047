// An edition is what one pass makes of a kernel. Most kernels have only the portable edition. A
// file that tests for NVIDIA may add an edition for each architecture that the command names.
#pragma once

#include "compiler/embed/settings.hpp"
#include "compiler/extract/diagnose.hpp"

#include <llvm/IR/Module.h>

#include <memory>
#include <vector>

namespace sheaf::embed {

/// In rising order of `kernel::architecture_of`, so the portable edition comes first.
using editions = std::vector<std::unique_ptr<llvm::Module>>;

/// Finishes each edition, and returns false if it has reported an error. It drops an edition that
/// equals the one before, and a faulty portable edition that no named target needs.
bool finish_editions(editions &kernel, const settings &how, extract::stage now);

} // namespace sheaf::embed
