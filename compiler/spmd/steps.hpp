// The steps that come before widening, in the order that vectorise.cpp runs them. Each file says
// what its steps do.
#pragma once

#include "compiler/spmd/pass_runner.hpp"
#include "compiler/spmd/shape_analysis.hpp"
#include "compiler/spmd/target.hpp"

#include <string>

namespace sheaf::spmd {

void prepare(llvm::Function &item, pass_runner &passes);

/// Removes the markers that tell the optimiser about one work-item's private view of memory.
void drop_item_markers(llvm::Function &item);

void separate_retry_loops(llvm::Function &item, pass_runner &passes);
/// Whether the instruction calls what `separate_retry_loops` has made.
bool runs_lane_by_lane(const llvm::Instruction &instruction);

/// `shapes` is out of date afterwards.
void unroll_row_loops(llvm::Function &item, const shape_analysis &shapes, const target &processor,
                      pass_runner &passes);

/// The bytes of private memory that one work-item needs.
std::uint64_t private_bytes(const llvm::Function &item);

void spread_private_memory(llvm::Function &item, unsigned lanes);

/// The loop must be in simplified form.
bool may_wait(const llvm::Loop &loop, const llvm::DominatorTree &dominators);

struct obstacle {
  /// Completes "the kernel stays scalar because ...".
  std::string reason;
  llvm::DebugLoc place;
};

/// Empty if nothing stands in the way.
std::optional<obstacle> find_obstacle(const shape_analysis &shapes);

/// Where the largest private variable is first used.
llvm::DebugLoc place_of_private_memory(const llvm::Function &item);

/// Several registers for each value hide latency, until the values no longer fit in registers.
unsigned choose_lanes(const shape_analysis &shapes, const target &processor);

/// Whether a short kernel without loops has an access whose lanes lie far apart because of their
/// ids alone, as in a transposition.
bool walks_down_columns(const shape_analysis &shapes, const target &processor);

/// Whether every lane changes one place in shared memory in the same way, without an atomic. On a
/// GPU that counts once for each sub-group.
bool all_lanes_update_one_place(const shape_analysis &shapes);

/// How many times faster than scalar code a work-item is expected to run.
double estimate_speedup(const shape_analysis &shapes, const target &processor);

/// What costs vector code the most. Its reason is only the subject of a sentence.
obstacle find_bottleneck(const shape_analysis &shapes, const target &processor);

} // namespace sheaf::spmd
