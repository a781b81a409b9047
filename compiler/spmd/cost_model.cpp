// Estimates whether vector code would be faster, and at which width. Costs are in rough units of
// one simple scalar instruction.
#include "compiler/kernel/builtins.hpp"
#include "compiler/kernel/subroutines.hpp"
#include "compiler/spmd/steps.hpp"
#include "compiler/spmd/widen.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;

namespace sheaf::spmd {
namespace {

constexpr double assumed_trip_count = 16;
/// A divergent loop runs as long as its slowest lane.
constexpr double divergent_loop_waste = 1.7;
constexpr double gather_per_lane = 3.5;
constexpr double scatter_per_lane = 4;
constexpr double replication_per_lane = 3;
constexpr double divergent_branch = 6;
/// A work-item that strides over the launch by itself takes a cache line for each access.
constexpr double skipping_access_per_byte = 3;
constexpr double library_call = 40;
constexpr double synchronisation = 15;
/// The cost of stepping from one work-item, or batch, to the next.
constexpr double item_overhead = 3;

double scalar_cost(const Instruction &instruction) {
  if (isa<PHINode, GetElementPtrInst, SExtInst, ZExtInst, TruncInst, BitCastInst, FreezeInst>(
          instruction))
    return 0;
  if (const Function *subroutine = kernel::subroutine_called_by(instruction))
    return library_call + subroutine->getInstructionCount();
  if (kernel::builtin_called_by(instruction) || instruction.isAtomic()) return synchronisation;
  if (instruction.isIntDivRem()) return isa<Constant>(instruction.getOperand(1)) ? 4 : 20;
  if (instruction.getOpcode() == Instruction::FDiv) return 10;
  const auto *call = dyn_cast<IntrinsicInst>(&instruction);
  if (call && call->getIntrinsicID() == Intrinsic::sqrt) return 14;
  return isa<CallInst>(instruction) && !call ? library_call : 1;
}

/// A loop with a constant step keeps to its group's part of an array, which stays in the cache.
bool has_variable_step(const Loop &loop, const shape_analysis &shapes) {
  using namespace PatternMatch;
  return any_of(loop.getHeader()->phis(), [&](PHINode &counter) {
    return counter.getType()->isIntegerTy() && shapes[&counter].stride == 1 &&
           !match(counter.getIncomingValueForBlock(loop.getLoopLatch()),
                  m_AddLike(m_Specific(&counter), m_Constant()));
  });
}

class estimator {
public:
  estimator(const shape_analysis &shapes, const target &processor)
      : m_shapes(shapes), m_processor(processor) {}

  struct costs {
    double item = 0;
    double batch = 0;
  };

  costs of_region(const region &area) const {
    costs total;
    for (const node &current : area.nodes) {
      const costs part = current.inner ? of_region(*current.inner) : of_block(*current.block);
      const double repeats = current.inner ? assumed_trip_count : 1;
      total.item += part.item * repeats;
      total.batch += part.batch * repeats + (current.divergent ? divergent_branch : 0);
    }
    if (area.divergent) total.batch *= divergent_loop_waste;
    return total;
  }

  /// Calls `note` for each access, operation and loop that gains nothing from lanes, with its cost.
  template <class Note> void list_waste(const region &area, double repeats, Note &note) const {
    for (const node &current : area.nodes) {
      if (const region *inner = current.inner.get()) {
        const double times = repeats * assumed_trip_count;
        if (inner->divergent)
          note("this loop, which work-items leave at different times,", inner->loop->getStartLoc(),
               times * of_region(*inner).batch * (1 - 1 / divergent_loop_waste));
        list_waste(*inner, times * (inner->divergent ? divergent_loop_waste : 1), note);
        continue;
      }
      for (const access_group &group : plan_accesses(*current.block, m_shapes, m_processor))
        if (const Instruction *access = group.leader().access;
            group.pattern == access_pattern::scattered)
          note(isa<LoadInst>(access) ? "this scattered load" : "this scattered store",
               access->getDebugLoc(), repeats * of_access(group));
      for (const Instruction &each : *current.block)
        if (runs_lane_by_lane(each))
          note("this operation, which runs once for each work-item,", each.getDebugLoc(),
               repeats * m_shapes.lanes() * replication_per_lane);
    }
  }

private:
  bool runs_lane_by_lane(const Instruction &instruction) const {
    const auto *call = dyn_cast<CallInst>(&instruction);
    return (call || instruction.isAtomic() || instruction.isIntDivRem()) &&
           !m_shapes[&instruction].affine && !kernel::builtin_called_by(instruction) &&
           !(call && m_processor.vector_math(*call)) && !is_combinable(instruction, m_shapes) &&
           !is_lanewise(instruction, m_shapes);
  }

  costs of_block(BasicBlock &block) const {
    costs total;
    const Loop *const loop = m_shapes.plan().loops().getLoopFor(&block);
    const bool strides = loop && has_variable_step(*loop, m_shapes);
    SmallPtrSet<const Instruction *, 16> grouped;
    for (const access_group &group : plan_accesses(block, m_shapes, m_processor)) {
      total.batch += of_access(group);
      if (const Instruction *access = group.leader().access;
          strides && group.pattern == access_pattern::contiguous &&
          !loop->isLoopInvariant(getLoadStorePointerOperand(access)))
        total.item +=
            skipping_access_per_byte * getLoadStoreType(access)->getScalarSizeInBits() / 8;
      for (const access_group::member &member : group.members) grouped.insert(member.access);
    }
    for (const Instruction &instruction : block) {
      const auto *call = dyn_cast<CallInst>(&instruction);
      const std::optional<vector_function> math =
          call ? m_processor.vector_math(*call) : std::nullopt;
      const double once = math ? library_call : scalar_cost(instruction);
      total.item += once;
      if (grouped.contains(&instruction)) continue;
      if (m_shapes[&instruction].affine || instruction.isTerminator())
        total.batch += once;
      else if (math)
        total.batch += 2 * once * m_shapes.lanes() / math->lanes;
      else
        total.batch += of_varying(instruction, once);
    }
    return total;
  }

  double of_varying(const Instruction &instruction, double once) const {
    if (kernel::builtin_called_by(instruction) || is_combinable(instruction, m_shapes))
      return 2 * once;
    // Its vector form is taken to compute with 64 bits.
    if (kernel::subroutine_called_by(instruction) && !runs_lane_by_lane(instruction))
      return once * registers(Type::getInt64Ty(instruction.getContext()));
    Type *type = instruction.getType();
    if (!is_lanewise(instruction, m_shapes))
      return m_shapes.lanes() * (once + replication_per_lane);
    return once *
           registers(isa<CmpInst>(instruction) ? instruction.getOperand(0)->getType() : type);
  }

  double of_access(const access_group &group) const {
    const Instruction *access = group.leader().access;
    const double whole = registers(getLoadStoreType(access));
    switch (group.pattern) {
    case access_pattern::same_address: return 3;
    case access_pattern::contiguous: return whole;
    case access_pattern::reversed: return 2 * whole;
    case access_pattern::interleaved: return 3 * whole * group.factor;
    default: return m_shapes.lanes() * (isa<LoadInst>(access) ? gather_per_lane : scatter_per_lane);
    }
  }

  double registers(const Type *type) const {
    const unsigned bits = type->isPointerTy() ? 64 : std::max(type->getScalarSizeInBits(), 8U);
    return std::max(1.0, 1.0 * bits * m_shapes.lanes() / m_processor.register_bits);
  }

  const shape_analysis &m_shapes;
  const target &m_processor;
};

bool follows_from_ids(const Value *address, const shape_analysis &shapes) {
  constexpr std::size_t longest_formula = 32;
  SmallSetVector<const Value *, 8> parts;
  parts.insert(address);
  for (std::size_t next = 0; next < parts.size(); ++next) {
    if (shapes[parts[next]].affine) continue;
    if (next == longest_formula || !isa<BinaryOperator, CastInst, GetElementPtrInst>(parts[next]))
      return false;
    parts.insert_range(cast<User>(parts[next])->operand_values());
  }
  return true;
}

} // namespace

bool walks_down_columns(const shape_analysis &shapes, const target &processor) {
  const auto is_column = [&](const access_group &group) {
    const Value *address = getLoadStorePointerOperand(group.leader().access);
    return group.pattern == access_pattern::scattered && !shapes[address].affine &&
           follows_from_ids(address, shapes);
  };
  const auto is_far = [&](const access_group &group) {
    constexpr std::int64_t far_bytes = 1024;
    return std::abs(shapes[getLoadStorePointerOperand(group.leader().access)].stride) >= far_bytes;
  };
  // In a longer kernel, arithmetic matters more than the cache does.
  constexpr unsigned longest_kernel = 100;
  return shapes.plan().loops().empty() &&
         shapes.plan().blocks().front()->getParent()->getInstructionCount() <= longest_kernel &&
         any_of(shapes.plan().blocks(), [&](BasicBlock *block) {
           return any_of(plan_accesses(*block, shapes, processor),
                         [&](const access_group &each) { return is_column(each) || is_far(each); });
         });
}

double estimate_speedup(const shape_analysis &shapes, const target &processor) {
  const estimator::costs total = estimator(shapes, processor).of_region(shapes.plan().body());
  return shapes.lanes() * (total.item + item_overhead) / (total.batch + item_overhead);
}

obstacle find_bottleneck(const shape_analysis &shapes, const target &processor) {
  obstacle worst{"scattered accesses or divergence", {}};
  double most = 0;
  auto note = [&](const char *subject, const DebugLoc &place, double cost) {
    if (cost <= most || !place || place.getLine() == 0) return;
    most = cost;
    worst = {subject, place};
  };
  estimator(shapes, processor).list_waste(shapes.plan().body(), 1, note);
  return worst;
}

} // namespace sheaf::spmd
