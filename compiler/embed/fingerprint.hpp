// Recognises kernels that differ only in names, as instances of one template often do. They can
// share their machine code, which then is made once.
#pragma once

#include <cstdint>
#include <utility>

namespace llvm {
class Module;
} // namespace llvm

namespace sheaf::embed {

using fingerprint = std::pair<std::uint64_t, std::uint64_t>;

/// A hash of everything but the names of the kernel, of its types and of its constants, and but
/// the module's flags.
fingerprint fingerprint_of(const llvm::Module &kernel);

} // namespace sheaf::embed
