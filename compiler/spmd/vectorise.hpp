// The SPMD vectoriser: turns a function that runs one work-item into one that runs a batch of them,
// one in each lane. docs/internals/vectoriser.md tells how the parts fit together.
#pragma once

#include "compiler/spmd/pass_runner.hpp"
#include "compiler/spmd/target.hpp"

#include <llvm/IR/DebugLoc.h>

namespace sheaf::spmd {

struct request {
  /// A power of two up to 32, or zero to let the cost model choose. If the function calls sub-group
  /// collectives, `lanes` must be the sub-group's size.
  unsigned lanes = 0;
  bool even_if_slower = false;
  /// Limits the cost model's choice: a wider batch would probably have idle lanes.
  unsigned most_lanes = 16;
  /// The caller is free to run a work-group's batches column by column.
  bool may_walk_columns = false;
};

struct outcome {
  /// 1 if the function stayed scalar.
  unsigned lanes = 1;
  std::string reason_for_scalar;
  /// The access or loop that the reason is about. May be null.
  llvm::DebugLoc place = {};
  /// The batch of the next row uses the same cache lines, and should run next.
  bool walks_columns = false;
  /// Only an estimate of speed has decided the lanes.
  bool is_estimate = false;
};

/// `item` returns void, has the parameters that parameters.hpp describes, and calls no builtins but
/// barriers and collectives. Its subroutines get vector forms. If `item` stays scalar, it is left
/// in a state fit only for deletion.
outcome vectorise(llvm::Function &item, const request &wanted, const target &processor,
                  pass_runner &passes);

} // namespace sheaf::spmd
