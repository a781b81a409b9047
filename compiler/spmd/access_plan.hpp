// Sorts the loads and stores of a block by the pattern of their addresses, and gathers the fields
// of an array of structures into one wide access.
#pragma once

#include "compiler/spmd/shape_analysis.hpp"
#include "compiler/spmd/target.hpp"

namespace sheaf::spmd {

enum class access_pattern { same_address, contiguous, reversed, interleaved, scattered };

/// A scattered group of this size moves as one block for each lane, if there are enough lanes to
/// transpose.
inline constexpr unsigned block_bytes = 16, least_lanes_for_blocks = 8;

struct access_group {
  struct member {
    llvm::Instruction *access;
    /// The distance from the group's lowest address, in elements.
    unsigned slot;
  };

  /// If the leader's address is guarded, the pattern holds only under that guard.
  access_pattern pattern = access_pattern::scattered;
  /// If interleaved, the distance in elements from one lane to the next. If scattered, the number
  /// of neighbouring elements that each lane moves as one word.
  unsigned factor = 1;
  /// In program order. Only an interleaved or scattered group has several.
  llvm::SmallVector<member, 4> members;

  /// The member at which the whole group is emitted: the first load, or the last store.
  const member &leader() const;
  bool moves_blocks() const;
};

/// Groups the plain loads and stores whose address or value is not uniform, and the volatile ones
/// that are contiguous. Each access is in exactly one group.
std::vector<access_group> plan_accesses(llvm::BasicBlock &block, const shape_analysis &shapes,
                                        const target &processor);

} // namespace sheaf::spmd
