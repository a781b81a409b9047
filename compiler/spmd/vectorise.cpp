#include "compiler/spmd/vectorise.hpp"

#include "compiler/kernel/debug.hpp"
#include "compiler/kernel/subroutines.hpp"
#include "compiler/spmd/steps.hpp"
#include "compiler/spmd/subroutine_forms.hpp"
#include "compiler/spmd/widen.hpp"

#include <sheaf/abi/kernel.hpp>

#include <llvm/IR/Verifier.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>
#include <llvm/Transforms/Utils/SSAUpdater.h>

using namespace llvm;

namespace sheaf::spmd {
namespace {

/// A batch's private memory lives on the stack of whichever thread runs it.
constexpr std::uint64_t largest_batch_memory = std::uint64_t{512} * 1024;
constexpr unsigned trial_lanes = 16;
constexpr unsigned widest_batch = abi::default_sub_group_size;
/// If a row's bytes are a power of two, a whole column competes for this many places in a cache.
constexpr unsigned cache_ways = 8;
constexpr std::size_t most_blocks_for_mem2reg = 1000;

/// For each variable, mem2reg walks all the blocks that its stores dominate, and there are
/// variables for each block. This looks only where a variable is live.
void promote_variables(Function &widened) {
  SmallVector<AllocaInst *> variables;
  for (Instruction &each : widened.getEntryBlock())
    if (auto *variable = dyn_cast<AllocaInst>(&each); variable && isAllocaPromotable(variable))
      variables.push_back(variable);
  for (AllocaInst *variable : variables) {
    SmallVector<Instruction *> accesses;
    for (User *user : variable->users()) accesses.push_back(cast<Instruction>(user));
    SSAUpdater updater;
    LoadAndStorePromoter(accesses, updater).run(accesses);
  }
}

} // namespace

outcome vectorise(Function &item, const request &wanted, const target &processor,
                  pass_runner &passes) {
  for (Function *each : kernel::with_subroutines(item)) prepare(*each, passes);
  const std::uint64_t bytes = private_bytes(item);
  separate_retry_loops(item, passes);
  unsigned lanes = wanted.lanes;
  bool walks_columns = false, is_estimate = lanes == 0 && !wanted.even_if_slower;
  if (lanes == 0) {
    const shape_analysis trial(item, trial_lanes);
    lanes = std::min(choose_lanes(trial, processor), wanted.most_lanes);
    walks_columns = wanted.may_walk_columns && walks_down_columns(trial, processor);
    if (walks_columns) lanes = std::min(lanes, cache_ways);
    // Before they are spread, private arrays look uniform, and so cheaper than they are.
    if (bytes != 0) lanes = std::min(lanes, trial_lanes);
    if (bytes * widest_batch <= largest_batch_memory && all_lanes_update_one_place(trial)) {
      lanes = widest_batch;
      is_estimate = false;
    }
  }
  if (bytes * lanes > largest_batch_memory)
    return {1, formatv("each work-item needs {0} bytes of private memory", bytes),
            place_of_private_memory(item)};
  SHEAF_ASSERT(isPowerOf2_32(lanes) && lanes <= widest_batch);
  spread_private_memory(item, lanes);

  if (lanes >= least_lanes_for_blocks)
    unroll_row_loops(item, shape_analysis(item, lanes), processor, passes);
  const shape_analysis shapes(item, lanes);
  if (const std::optional<obstacle> found = find_obstacle(shapes))
    return {1, found->reason, found->place};
  if (raw_ostream *const out = kernel::debug_output(kernel::debug_topic::vectorise)) {
    *out << formatv("vectorising for {0} lanes, at an estimated {1:F2} times the scalar speed\n",
                    lanes, estimate_speedup(shapes, processor))
         << item;
    shapes.print(*out);
  }
  if (!wanted.even_if_slower)
    if (const double speedup = estimate_speedup(shapes, processor); speedup < 1) {
      const auto [subject, place] = find_bottleneck(shapes, processor);
      return {.reason_for_scalar = formatv(
                  "{0} would leave vector code at about {1:F2} times its speed", subject, speedup),
              .place = place,
              .is_estimate = is_estimate};
    }

  subroutine_forms subroutines;
  widen_function(item, shapes, processor, subroutines);
  // Dead vector forms are removed first, so that the forms that cold paths recompute are not merged
  // with them.
  for (Function *each : kernel::with_subroutines(item)) {
    if (each->size() > most_blocks_for_mem2reg) promote_variables(*each);
    passes.run(*each, "mem2reg,adce,instsimplify,simplifycfg,early-cse,adce");
    SHEAF_ASSERT(!verifyFunction(*each, &errs()));
  }
  return {.lanes = lanes,
          .reason_for_scalar = {},
          .walks_columns = walks_columns,
          .is_estimate = is_estimate};
}

} // namespace sheaf::spmd
