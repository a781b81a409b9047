// The parts of widening. Each part emits, at the builder's position and under its mask, what a
// scalar instruction does for all lanes.
#pragma once

#include "compiler/spmd/access_plan.hpp"
#include "compiler/spmd/lane_builder.hpp"

namespace sheaf::spmd {

/// Replaces the body of `item` by one that runs `shapes.lanes()` work-items.
void widen_function(llvm::Function &item, const shape_analysis &shapes, const target &processor,
                    subroutine_forms &subroutines);

/// Gives `form` a body that runs `scalar` for a batch. `scalar` ends in a parameter for the lane's
/// number. In its place `form` has the mask, as negative `i32`s, or nothing if all lanes are
/// active.
void widen_subroutine(llvm::Function &scalar, llvm::Function &form, const shape_analysis &shapes,
                      const target &processor, subroutine_forms &subroutines);

/// Widens everything but the block's phis, allocas and terminator.
void widen_block(lane_builder &builder, llvm::BasicBlock &block);

/// The base and the guard of an instruction that has an `affine_rule`.
lane_value widen_affine(lane_builder &builder, llvm::Instruction &operation);

using operand_widener = llvm::function_ref<llvm::Value *(llvm::Value *)>;

/// Whether `widen_operation` has a vector form of the instruction.
bool is_lanewise(const llvm::Instruction &operation, const shape_analysis &shapes);
llvm::Value *widen_operation(lane_builder &builder, llvm::Instruction &operation,
                             operand_widener vector_of);

void widen_access(lane_builder &builder, const access_group &group);
/// For a group that `moves_blocks`. Returns what its members load.
llvm::SmallVector<llvm::Value *, 4> widen_block_access(lane_builder &builder,
                                                       const access_group &group);

/// Whether the lanes' updates can be folded into one before they touch memory.
bool is_combinable(const llvm::Instruction &atomic, const shape_analysis &shapes);
llvm::Value *widen_combined_atomic(lane_builder &builder, llvm::AtomicRMWInst &update);

/// Widens shuffles, ballots and sub-group barriers. The batch must be a whole sub-group.
lane_value widen_collective(lane_builder &builder, llvm::CallInst &call);

llvm::Value *widen_math(lane_builder &builder, llvm::CallInst &call, const vector_function &form);

/// Whether `call` has `kernel::batched_attribute`, and one call can serve all lanes.
bool is_batched(const llvm::CallInst &call, const shape_analysis &shapes);
void widen_batched(lane_builder &builder, llvm::CallInst &call);

/// The last resort: runs the instruction once for each active lane, lowest first.
llvm::Value *replicate(lane_builder &builder, llvm::Instruction &instruction);

} // namespace sheaf::spmd
