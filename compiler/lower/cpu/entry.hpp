// Builds the function that the runtime calls: loops over groups, batches and, where there are
// barriers, turns, with the item function inlined into them.
#pragma once

#include "compiler/lower/cpu/item_function.hpp"

namespace sheaf::lower::cpu {

/// Consumes the item function. `frame_bytes` is 0 if it has no barriers.
llvm::Function &build_entry(const item_function &item, unsigned lanes, std::uint64_t frame_bytes,
                            llvm::StringRef name);

} // namespace sheaf::lower::cpu
