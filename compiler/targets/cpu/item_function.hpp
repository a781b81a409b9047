// Turns a neutral kernel into an item function: every query becomes a parameter, so that the
// vectoriser knows nothing of SYCL and the entry's loops decide what each id is.
#pragma once

#include "compiler/kernel/kernel.hpp"
#include "compiler/targets/cpu/lower.hpp"

#include <llvm/IR/Instructions.h>
#include <llvm/Support/Alignment.h>

namespace sheaf::targets::cpu {

/// Positions in an item function's parameter list. Those marked [3] are followed by axes 1 and 2.
enum item_parameter : unsigned {
  closure,
  launch_scratch,
  local_memory,
  group_memory,
  frame,
  state,
  active_lanes,
  /// Also the sub-group local id, where the kernel uses sub-groups.
  lane,
  sub_group_id,
  local_linear_id,
  global_id,                       // [3]
  unshifted_id = global_id + 3,    // [3] the global id less the offset
  local_id = unshifted_id + 3,     // [3]
  global_size = local_id + 3,      // [3]
  global_offset = global_size + 3, // [3]
  local_size = global_offset + 3,  // [3]
  group_id = local_size + 3,       // [3]
  group_count = group_id + 3,      // [3]
  item_parameter_count = group_count + 3
};

struct item_function {
  llvm::Function *function = nullptr;
  kernel::properties facts;
  /// Batches follow linear local ids and may span rows. The ids that the entry passes are then
  /// those of the group's first work-item, apart from `local_linear_id`.
  /// Otherwise a batch lies within one row, and the ids are those of its lane 0.
  bool linear_batches = false;
  /// A batch has to be one sub-group.
  bool has_sub_groups = false;
  /// The range runs as if it had one dimension. The entry passes the linear id as `unshifted_id`.
  bool flat_range = false;
  /// The kernel cannot tell where one group ends and the next begins along axis 0, so a batch may
  /// take its work-items from several.
  bool merges_groups = false;
  /// Merged groups run column by column.
  bool walks_columns = false;
  /// One call runs this many rows, from the one whose ids it is passed.
  unsigned stacked_rows = 1;
  bool needs_int_ids = false;
  std::uint64_t group_memory_bytes = 0;
  llvm::Align group_memory_alignment;
};

/// Answers the queries whose result is fixed on a CPU. Dead code should be removed afterwards.
void fold_fixed_queries(llvm::Function &kernel);

/// Code from CUDA ends a reduction in local memory with `volatile` in place of barriers, since a
/// warp runs in step. These are its stores, which count as a use of sub-groups.
llvm::SmallVector<llvm::StoreInst *> volatile_messages(llvm::Function &kernel);
bool uses_sub_groups(llvm::Function &kernel);

/// Whether `merges_groups` may be set. Dead code should have been removed.
bool ignores_group_bounds(const item_function &item);

/// How many work-items a row is likely to offer a batch, as a power of two from 8 to 32.
unsigned likely_row_width(const item_function &item);

/// Consumes `kernel`. If `may_assume_int_ids`, a kernel that narrows its ids is told that the ids
/// fit.
item_function make_item_function(llvm::Function &kernel, bool may_assume_int_ids, narrow_rows rows);

} // namespace sheaf::targets::cpu
