// Chooses how many work-items run at once. A second register for each value gives the processor
// independent work, and halves what a batch costs besides its arithmetic.
#include "compiler/kernel/builtins.hpp"
#include "compiler/spmd/access_plan.hpp"
#include "compiler/spmd/steps.hpp"
#include "compiler/spmd/widen.hpp"

using namespace llvm;

namespace sheaf::spmd {
namespace {

constexpr unsigned usual = 16;

/// How many bits of each lane stay in registers throughout a loop.
unsigned resident_bits(const Loop &loop, const shape_analysis &shapes) {
  SmallPtrSet<const Value *, 16> resident;
  for (const PHINode &phi : loop.getHeader()->phis()) resident.insert(&phi);
  for (const BasicBlock *block : loop.blocks())
    for (const Instruction &instruction : *block)
      for (const Value *operand : instruction.operand_values())
        if (!isa<PHINode>(instruction) && loop.isLoopInvariant(operand)) resident.insert(operand);
  unsigned bits = 0;
  for (const Value *value : resident)
    if (!shapes[value].affine)
      bits += value->getType()->isPointerTy() ? 64 : value->getType()->getScalarSizeInBits();
  return bits;
}

/// What some blocks compute for each lane apart.
struct varying_work {
  varying_work(ArrayRef<BasicBlock *> blocks, const shape_analysis &shapes,
               const target &processor) {
    DenseMap<const Value *, unsigned> depths;
    for (BasicBlock *block : blocks) {
      for (const access_group &group : plan_accesses(*block, shapes, processor))
        scattered_accesses += group.pattern == access_pattern::scattered;
      for (const Instruction &each : *block) {
        if (each.isTerminator() || shapes[&each].affine) continue;
        const auto *call = dyn_cast<CallInst>(&each);
        if (call && call->hasFnAttr(Attribute::Cold)) continue;
        runs_lane_by_lane |= call && !is_lanewise(*call, shapes) && !processor.vector_math(*call);
        multiplies |= isa<FPMathOperator>(each) || each.getOpcode() == Instruction::Mul;
        unsigned depth = 0;
        for (const Value *operand : each.operand_values())
          depth = std::max(depth, depths.lookup(operand));
        if (!isa<PHINode>(each)) {
          depth += isa<FPMathOperator>(each) ? 2 : 1;
          instructions += std::max<std::size_t>(1, usual * each.getType()->getScalarSizeInBits() /
                                                       processor.register_bits);
        }
        depths[&each] = depth;
        longest_chain = std::max(longest_chain, depth);
      }
    }
  }

  /// Whether too few of the instructions can run at once to keep the processor busy.
  bool is_serial() const { return instructions < 3 * longest_chain; }

  /// With the usual number of lanes.
  unsigned instructions = 0;
  /// Floating point counts double, for its latency.
  unsigned longest_chain = 0;
  unsigned scattered_accesses = 0;
  bool runs_lane_by_lane = false, multiplies = false;
};

/// Whether the next iteration's values come from what this one has loaded, as in a search.
bool is_steered_by_a_load(const Loop &loop) {
  constexpr unsigned furthest = 3;
  SmallVector<std::pair<const Value *, unsigned>> open;
  for (const PHINode &phi : loop.getHeader()->phis())
    if (!phi.getType()->isFloatingPointTy())
      if (const auto *choice =
              dyn_cast<SelectInst>(phi.getIncomingValueForBlock(loop.getLoopLatch())))
        open.emplace_back(choice->getCondition(), 0);
  while (!open.empty()) {
    const auto [value, distance] = open.pop_back_val();
    const auto *step = dyn_cast<Instruction>(value);
    if (!step || !loop.contains(step)) continue;
    if (isa<LoadInst>(step)) return true;
    if (distance < furthest && !isa<PHINode>(step))
      for (const Value *operand : step->operand_values()) open.emplace_back(operand, distance + 1);
  }
  return false;
}

/// Whether each iteration waits for the previous one, and for little else.
bool is_bound_by_latency(const Loop &loop, const shape_analysis &shapes, const target &processor) {
  constexpr unsigned shortest_integer_chain = 4;
  const varying_work work(loop.getBlocks(), shapes, processor);
  if (work.runs_lane_by_lane ||
      all_of(loop.getHeader()->phis(), [&](const PHINode &phi) { return shapes[&phi].affine; }))
    return false;
  if (work.scattered_accesses != 0)
    return work.scattered_accesses == 1 && is_steered_by_a_load(loop);
  return work.multiplies || (work.is_serial() && work.longest_chain >= shortest_integer_chain);
}

/// A processor overlaps short chains of neighbouring batches by itself.
bool is_one_long_formula(const varying_work &work) {
  constexpr unsigned shortest_chain = 70;
  return !work.runs_lane_by_lane && work.scattered_accesses == 0 && work.is_serial() &&
         work.longest_chain >= shortest_chain;
}

/// Such a kernel spends its time on taking turns.
bool is_mostly_barriers(std::size_t barriers, const varying_work &work) {
  constexpr unsigned most_instructions_a_turn = 25;
  return work.instructions < most_instructions_a_turn * (barriers + 1) && barriers != 0;
}

} // namespace

unsigned choose_lanes(const shape_analysis &shapes, const target &processor) {
  const control_plan &plan = shapes.plan();
  bool wants_more = false;
  const std::size_t barriers =
      kernel::calls_to(*plan.blocks().front()->getParent(), kernel::builtin::group_barrier).size();
  // With narrower registers, the usual batch already has several for each value.
  if (processor.register_bits >= usual * 32 && (plan.loops().empty() || barriers != 0)) {
    const varying_work whole(plan.blocks(), shapes, processor);
    wants_more =
        (plan.loops().empty() && is_one_long_formula(whole)) || is_mostly_barriers(barriers, whole);
  }
  unsigned bits = 0;
  for (const Loop *loop : plan.loops().getLoopsInPreorder())
    if (loop->isInnermost()) {
      bits = std::max(bits, resident_bits(*loop, shapes));
      wants_more |= is_bound_by_latency(*loop, shapes, processor);
    }
  const unsigned capacity = processor.register_bits * processor.register_count;
  // Half the registers are left for what an iteration computes.
  if (wants_more && bits * 2 * usual <= capacity / 2) return 2 * usual;
  return bits * usual <= capacity ? usual : std::max(usual / 2, processor.register_bits / 32);
}

} // namespace sheaf::spmd
