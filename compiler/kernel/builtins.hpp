// The builtins that neutral kernel IR may call. <sheaf/abi/builtins.hpp> gives their meaning.
// Atomics, fences and `on_device` are absent: extraction has already turned them into plain IR.
#pragma once

#include <llvm/ADT/SmallVector.h>

#include <optional>

namespace llvm {
class CallInst;
class Function;
class Module;
class Value;
} // namespace llvm

namespace sheaf::kernel {

enum class builtin {
  items_run_in_order,
  global_id,
  global_size,
  global_offset,
  launch_scratch,
  local_id,
  local_size,
  group_id,
  group_count,
  local_linear_id,
  sub_group_max_size,
  sub_group_id,
  sub_group_local_id,
  local_memory,
  group_memory,
  group_barrier,
  sub_group_barrier,
  shuffle_u32,
  shuffle_u64,
  shuffle_among,
  ballot,
  active_lanes,
  has_group_sums,
  has_word_folds,
  group_sum_u32,
  group_sum_u64,
  group_sum_f32,
  group_sum_f64,
  sub_group_fold_u32,
  sub_group_fold_u64,
  sub_group_fold_f32,
  sub_group_fold_f64,
  rsqrt_f32,
  rsqrt_f64,
  has_textures,
  texture_read,
  surface_read,
  surface_write,
  has_tensor_cores,
  multiply_tiles,
  is_aligned,
  load_blocks,
  transpose_block,
  round_to_bf16,
  fma_bf16
};

std::optional<builtin> builtin_declared_by(const llvm::Function &function);

/// Empty unless `value` is a call to a builtin.
std::optional<builtin> builtin_called_by(const llvm::Value &value);

/// Declares a builtin, or gives an existing declaration the attributes that optimisation relies on:
/// queries are pure, and barriers and collectives are convergent.
llvm::Function *declare(llvm::Module &module, builtin which);

llvm::SmallVector<llvm::CallInst *> calls_to(llvm::Function &function, builtin which);
/// Leaves one `group_memory` call for each site, where LLVM's passes have made copies.
void merge_group_memory_calls(llvm::Function &entry);

/// The value of an argument that the contract requires to be constant, such as an axis.
std::uint64_t constant_argument(const llvm::CallInst &call, unsigned index);

/// Whether the builtin tells an id or a size along the axis that its argument names.
bool takes_axis(builtin which);

} // namespace sheaf::kernel
