#include "compiler/specialise/offsets.hpp"

#include "compiler/kernel/builtins.hpp"
#include "compiler/kernel/kernel.hpp"
#include "compiler/kernel/loop_analyses.hpp"
#include "compiler/targets/common/rewriting.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LazyValueInfo.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;

namespace sheaf::specialise {
namespace {

using kernel::builtin;

constexpr unsigned address_bits = 64;
/// Bounds the recursion. Beyond this depth, only LLVM's own analyses are asked.
constexpr unsigned deepest = 24;
/// No device has larger work-groups.
constexpr std::uint64_t largest_group = 1U << 15;

/// The largest answer to a query about the launch, or nothing.
std::optional<std::uint64_t> largest_answer(const CallInst &call, const kernel::properties &facts,
                                            ArrayRef<std::uint64_t> id_limits) {
  const std::optional<builtin> query = kernel::builtin_called_by(call);
  const auto [x, y, z] = facts.required_group_size;
  const std::uint64_t items = x != 0 ? std::uint64_t{x} * y * z : largest_group;
  if (query == builtin::local_linear_id) return items - 1;
  if (query == builtin::sub_group_id) return (items - 1) / facts.sub_group_size();
  if (query == builtin::sub_group_local_id) return facts.sub_group_size() - 1;
  if (query == builtin::sub_group_max_size) return facts.sub_group_size();
  if (!query || !is_contained({builtin::global_id, builtin::global_size, builtin::global_offset,
                               builtin::local_id, builtin::local_size, builtin::group_id,
                               builtin::group_count},
                              *query))
    return std::nullopt;

  const std::uint64_t axis = kernel::constant_argument(call, 0);
  const std::uint64_t limit = axis < facts.dimensions ? id_limits[axis] : 1;
  if (limit == 0) return std::nullopt;
  const std::uint64_t required = facts.required_group_size[axis];
  const std::uint64_t group = required != 0 ? required : std::min(limit, largest_group);
  const std::uint64_t groups = divideCeil(limit, std::max<std::uint64_t>(required, 1));
  switch (*query) {
  case builtin::global_id: return limit - 1;
  case builtin::local_id: return group - 1;
  case builtin::local_size: return group;
  case builtin::group_id: return groups - 1;
  case builtin::group_count: return groups;
  default: return limit;
  }
}

/// A counter that goes in steps of 16 while it is below 480 ends at 464.
ConstantRange up_to_last_multiple(const ConstantRange &range, const APInt &step) {
  if (range.isEmptySet() || !range.isAllNonNegative() || step.ule(1)) return range;
  const APInt largest = range.getUnsignedMax(), last = largest - largest.urem(step);
  return last.ult(range.getUnsignedMin()) ? range : ConstantRange(range.getUnsignedMin(), last + 1);
}

/// How `value` relates to other values, given whether `condition` holds.
SmallVector<std::pair<CmpInst::Predicate, Value *>> comparisons_of(Value &value, Value &condition,
                                                                   bool holds) {
  using namespace PatternMatch;
  Value *one = nullptr, *other = nullptr;
  if (holds ? match(&condition, m_LogicalAnd(m_Value(one), m_Value(other)))
            : match(&condition, m_LogicalOr(m_Value(one), m_Value(other)))) {
    auto both = comparisons_of(value, *one, holds);
    both.append(comparisons_of(value, *other, holds));
    return both;
  }
  CmpPredicate relation;
  if (!match(&condition, m_c_ICmp(relation, m_Specific(&value), m_Value(other)))) return {};
  return {{holds ? CmpInst::Predicate(relation) : CmpInst::getInversePredicate(relation), other}};
}

/// The pointers that a choice can yield, through any further choices.
SmallVector<Value *> choices_of(Value &pointer) {
  SmallSetVector<Value *, 8> found;
  found.insert(&pointer);
  SmallVector<Value *> ends;
  for (std::size_t next = 0; next < found.size(); ++next) {
    Value *value = found[next];
    if (auto *merge = dyn_cast<PHINode>(value))
      found.insert_range(merge->incoming_values());
    else if (auto *choice = dyn_cast<SelectInst>(value))
      found.insert_range(drop_begin(choice->operand_values()));
    else
      ends.push_back(value);
  }
  return ends;
}

} // namespace

/// Scalar evolution knows loops' counters, and lazy value information the tests that guard a block.
/// Neither carries the other's findings through arithmetic, so this class does.
class offset_bounds::analysis {
public:
  analysis(Function &entry, ArrayRef<std::uint64_t> id_limits)
      : m_layout(entry.getDataLayout()), m_analyses(entry),
        m_guards(&m_analyses.assumptions, &m_layout) {
    const kernel::properties facts = kernel::read_properties(entry);
    for (CallInst *call : targets::instructions_of<CallInst>(entry))
      if (const auto largest = largest_answer(*call, facts, id_limits)) {
        const unsigned bits = call->getType()->getIntegerBitWidth();
        if (*largest >= maxUIntN(bits)) continue;
        call->addRangeRetAttr({APInt(bits, 0), APInt(bits, *largest + 1)});
        m_bounded.push_back(call);
      }
  }
  analysis(const analysis &) = delete;
  analysis &operator=(const analysis &) = delete;
  ~analysis() {
    for (CallInst *call : m_bounded) call->removeRetAttr(Attribute::Range);
  }

  ConstantRange touched_by(Instruction &access, Value &address) {
    std::uint64_t bytes = 0;
    if (auto *block = dyn_cast<MemIntrinsic>(&access))
      bytes = range_of(*block->getLength(), access, 0).getUnsignedMax().getZExtValue();
    else
      bytes = m_layout.getTypeStoreSize(access.getAccessType());
    return range_of(address, access, 0)
        .add(ConstantRange::getNonEmpty(APInt(address_bits, 0), APInt(address_bits, bytes)));
  }

private:
  /// The values of an integer, or the offsets of a pointer, whenever `place` runs.
  ConstantRange range_of(Value &value, Instruction &place, unsigned depth) {
    if (const auto *number = dyn_cast<ConstantInt>(&value)) return number->getValue();
    const bool is_pointer = value.getType()->isPointerTy();
    const ConstantRange any =
        ConstantRange::getFull(is_pointer ? address_bits : value.getType()->getIntegerBitWidth());
    // A query that comes back through a cycle finds this first answer, the full range.
    const auto [known, is_new] = m_ranges.try_emplace({&value, &place}, any);
    if (!is_new) return known->second;

    ConstantRange range = any;
    if (auto *step = dyn_cast<Instruction>(&value); step && depth < deepest)
      range = (is_pointer ? derive_offsets(*step, place, depth + 1)
                          : derive_values(*step, place, depth + 1))
                  .value_or(any);
    if (!is_pointer) {
      const SCEV *formula = m_analyses.evolution.getSCEV(&value);
      for (const ConstantRange &more :
           {m_analyses.evolution.getSignedRange(formula),
            m_analyses.evolution.getUnsignedRange(formula),
            m_guards.getConstantRange(&value, &place, /*UndefAllowed=*/false)})
        range = range.intersectWith(more);
      if (depth < deepest) range = within_tests(range, value, place, depth + 1);
      range = up_to_last_multiple(range, m_analyses.evolution.getConstantMultiple(formula));
    }
    m_ranges.find({&value, &place})->second = range;
    return range;
  }

  /// Narrows `range` by the comparisons on the way to `place`. LLVM forgets the comparisons outside
  /// a loop.
  ConstantRange within_tests(ConstantRange range, Value &value, Instruction &place,
                             unsigned depth) {
    for (const DomTreeNode *above = m_analyses.dominators[place.getParent()]; above;
         above = above->getIDom()) {
      auto *branch = dyn_cast<BranchInst>(above->getBlock()->getTerminator());
      if (!branch || !branch->isConditional()) continue;
      for (const bool holds : {true, false}) {
        const BasicBlockEdge edge(above->getBlock(), branch->getSuccessor(holds ? 0 : 1));
        if (!m_analyses.dominators.dominates(edge, place.getParent())) continue;
        for (const auto [relation, other] : comparisons_of(value, *branch->getCondition(), holds))
          range = range.intersectWith(
              ConstantRange::makeAllowedICmpRegion(relation, range_of(*other, *branch, depth)));
      }
    }
    return range;
  }

  std::optional<ConstantRange> derive_values(Instruction &step, Instruction &place,
                                             unsigned depth) {
    const auto operand = [&](unsigned index) {
      return range_of(*step.getOperand(index), place, depth);
    };
    const unsigned bits = step.getType()->getIntegerBitWidth();
    if (const auto *arithmetic = dyn_cast<BinaryOperator>(&step))
      return operand(0).binaryOp(arithmetic->getOpcode(), operand(1));
    if (isa<TruncInst, ZExtInst, SExtInst>(step))
      return operand(0).castOp(cast<CastInst>(step).getOpcode(), bits);
    if (isa<SelectInst>(step)) return operand(1).unionWith(operand(2));
    if (const auto *extreme = dyn_cast<MinMaxIntrinsic>(&step))
      return ConstantRange::intrinsic(extreme->getIntrinsicID(), {operand(0), operand(1)});
    auto *merge = dyn_cast<PHINode>(&step);
    if (!merge) return std::nullopt;
    ConstantRange all = ConstantRange::getEmpty(bits);
    for (const auto [value, from] : zip(merge->incoming_values(), merge->blocks()))
      all = all.unionWith(
          range_of(*value, *from->getTerminator(), depth)
              .intersectWith(m_guards.getConstantRangeOnEdge(value, from, merge->getParent())));
    return all;
  }

  std::optional<ConstantRange> derive_offsets(Instruction &step, Instruction &place,
                                              unsigned depth) {
    if (isa<LoadInst>(step)) return APInt(address_bits, 0);
    if (auto *element = dyn_cast<GetElementPtrInst>(&step)) {
      SmallMapVector<Value *, APInt, 4> strides;
      APInt fixed(address_bits, 0);
      if (!element->collectOffset(m_layout, address_bits, strides, fixed)) return std::nullopt;
      ConstantRange sum = range_of(*element->getPointerOperand(), place, depth).add(fixed);
      for (const auto &[index, stride] : strides)
        sum = sum.add(range_of(*index, place, depth).sextOrTrunc(address_bits).multiply(stride));
      return sum;
    }
    if (!isa<PHINode, SelectInst>(step)) return std::nullopt;

    const SCEV *formula = m_analyses.evolution.getSCEV(&step);
    if (const auto *start = dyn_cast<SCEVUnknown>(m_analyses.evolution.getPointerBase(formula));
        start && isa<SCEVAddRecExpr>(formula))
      return range_of(*start->getValue(), place, depth)
          .add(
              m_analyses.evolution.getSignedRange(m_analyses.evolution.removePointerBase(formula)));
    ConstantRange all = ConstantRange::getEmpty(address_bits);
    for (Value *choice : choices_of(step)) {
      auto *made = dyn_cast<Instruction>(choice);
      if (!made) return std::nullopt;
      all = all.unionWith(range_of(*made, *made, depth));
    }
    return all;
  }

  const DataLayout &m_layout;
  kernel::loop_analyses m_analyses;
  LazyValueInfo m_guards;
  SmallVector<CallInst *> m_bounded;
  DenseMap<std::pair<Value *, Instruction *>, ConstantRange> m_ranges;
};

offset_bounds::offset_bounds(Function &entry, ArrayRef<std::uint64_t> id_limits)
    : m_analysis(std::make_unique<analysis>(entry, id_limits)) {}

offset_bounds::~offset_bounds() = default;

ConstantRange offset_bounds::touched_by(Instruction &access, Value &address) {
  return m_analysis->touched_by(access, address);
}

} // namespace sheaf::specialise
