// Recognises `group * local size + local id`, as code ported from CUDA has it. As one value the sum
// has a tighter range than its parts show, and lets neighbouring groups run as one.
#pragma once

#include <llvm/IR/Function.h>

#include <array>
#include <optional>

namespace sheaf::targets::cpu {

/// By axis. Zero where the size is unknown.
using known_group_size = std::array<unsigned, 3>;

/// The axis whose global id, less its offset, the instruction computes, perhaps in a narrower type.
/// A constant may stand for the local size where that is known.
std::optional<unsigned> spelled_axis(const llvm::Value &sum, const known_group_size &size);

/// Whether such sums are all that the kernel does with the ids of its group and in it, along axis
/// 0.
bool only_spells_columns(llvm::Function &kernel, const known_group_size &size);

} // namespace sheaf::targets::cpu
