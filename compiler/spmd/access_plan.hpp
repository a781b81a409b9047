// Sorts the loads and stores of a block by the pattern of their addresses, and gathers the fields
// of an array of structures into one wide access.
#pragma once

#include "compiler/spmd/shape_analysis.hpp"
#include "compiler/spmd/target.hpp"

namespace sheaf::spmd {

enum class access_pattern { same_address, contiguous, reversed, interleaved, scattered };

struct access_group {
  struct member {
    llvm::Instruction *access;
    /// Elements from the group's lowest address.
    unsigned slot;
  };

  /// Under a guard if the leader's address is.
  access_pattern pattern = access_pattern::scattered;
  /// Elements from one lane to the next, if interleaved. If scattered, the neighbouring elements
  /// that each lane moves as one word.
  unsigned factor = 1;
  /// In program order. Only an interleaved or scattered group has several.
  llvm::SmallVector<member, 4> members;

  /// Where the whole group happens: at the first load, or at the last store.
  const member &leader() const;
};

/// The plain loads and stores whose address or value is not uniform. Each is in one group.
std::vector<access_group> plan_accesses(llvm::BasicBlock &block, const shape_analysis &shapes,
                                        const target &processor);

} // namespace sheaf::spmd
