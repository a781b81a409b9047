// Finds the widths at which a kernel gives the same bits, so that the runtime may time them and
// keep the quickest.
#pragma once

#include "compiler/targets/cpu/processor.hpp"

#include <cstdint>

namespace sheaf::targets::cpu {

/// Stands for this release in an image's flags. Never zero.
std::uint32_t release_mark();

/// Whether a neutral kernel reads and writes local memory with no barrier between. Code from GPUs
/// often passes values in that way, and its results then depend on how many work-items run in step.
bool may_count_on_steps(llvm::Function &kernel);

/// Flags for `abi::cpu_image`, apart from that. `item` has its math inlined.
std::uint32_t equivalent_widths(const llvm::Function &item, bool rounds_alike_in_scalar_code,
                                const processor &cpu);

} // namespace sheaf::targets::cpu
