// Writes the part of an image that follows the PTX: see <sheaf/abi/ptx.hpp>.
#pragma once

#include "compiler/targets/ptx/lower.hpp"

#include <llvm/ADT/StringRef.h>

namespace sheaf::targets::ptx {

/// A field of the closure that the narrow module has a slot for.
struct stride {
  unsigned offset, bytes;
  std::size_t slot_start, slot_length;
};

/// The strides that are marked in a module's PTX.
std::vector<stride> find_strides(llvm::StringRef text);

/// The likely strides, and what ptxas makes of `narrow` for each of `how.cards`. Code that cannot
/// be made is left out, since the driver can still compile the PTX.
std::string make_appendix(const llvm::Module &kernel, std::string narrow, unsigned flags,
                          const std::vector<stride> &strides, const options &how);

} // namespace sheaf::targets::ptx
