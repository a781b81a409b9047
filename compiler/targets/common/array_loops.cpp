#include "compiler/targets/common/array_loops.hpp"

#include "compiler/kernel/loop_analyses.hpp"
#include "compiler/targets/common/rewriting.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

using namespace llvm;

namespace sheaf::targets {
namespace {

/// In values. It keeps the time for each access bounded.
constexpr std::size_t longest_formula = 100;

using value_set = SmallSetVector<Value *, 16>;
using loop_set = SmallSetVector<Loop *, 8>;

bool reads_constant_table(const Instruction &step) {
  const auto *const load = dyn_cast<LoadInst>(&step);
  const auto *const table =
      load ? dyn_cast<GlobalVariable>(getUnderlyingObject(load->getPointerOperand())) : nullptr;
  return table && table->isConstant() && table->hasDefinitiveInitializer();
}

class array_loops {
public:
  array_loops(Function &code, const array_budget &budget) : m_budget(budget), m_known(code) {}

  void consider(AllocaInst &array) {
    const std::optional<TypeSize> size = array.getAllocationSize(array.getDataLayout());
    if (!size || m_bytes + size->getFixedValue() > m_budget.bytes) return;
    loop_set wanted = m_chosen;
    bool is_indexed = false, stays_in_memory = false;
    for (Value *const address : accessed_addresses(array)) {
      const std::optional<loop_set> deciding = loops_that_decide(*address);
      stays_in_memory |= !deciding;
      is_indexed |= deciding && !deciding->empty();
      if (deciding) wanted.insert_range(*deciding);
    }
    if (!is_indexed ||
        instructions_added_by(wanted) >
            (stays_in_memory ? m_budget.instructions_if_in_memory : m_budget.instructions))
      return;
    m_chosen = std::move(wanted);
    m_bytes += size->getFixedValue();
  }

  void request() const {
    for (Loop *const loop : m_chosen) {
      if (hasUnrollTransformation(loop) != TM_Unspecified) continue;
      LLVMContext &context = loop->getHeader()->getContext();
      loop->setLoopID(makePostTransformationMetadata(
          context, loop->getLoopID(), {},
          MDNode::get(context, MDString::get(context, "llvm.loop.unroll.full"))));
    }
  }

private:
  /// Empty if the array's address goes where it cannot be followed.
  static SmallVector<Value *> accessed_addresses(AllocaInst &array) {
    SmallVector<Value *> accessed;
    value_set addresses;
    addresses.insert(&array);
    for (std::size_t next = 0; next < addresses.size(); ++next)
      for (User *const user : addresses[next]->users())
        if (isa<GetElementPtrInst, PHINode, SelectInst>(user))
          addresses.insert(user);
        else if (getLoadStorePointerOperand(user) == addresses[next] || isa<MemIntrinsic>(user))
          accessed.push_back(addresses[next]);
        else if (!isa<LifetimeIntrinsic, ICmpInst>(user))
          return {};
    return accessed;
  }

  /// The loops whose unrolling makes `value` constant, if there are such.
  std::optional<loop_set> loops_that_decide(Value &value) {
    loop_set deciding;
    value_set parts;
    parts.insert(&value);
    for (std::size_t next = 0; next < parts.size(); ++next) {
      if (isa<Constant, AllocaInst>(parts[next])) continue;
      auto *const step = dyn_cast<Instruction>(parts[next]);
      if (!step || next > longest_formula ||
          !m_known.dominators.isReachableFromEntry(step->getParent()))
        return std::nullopt;
      if (isa<PHINode>(step) && m_known.loops.isLoopHeader(step->getParent())) {
        Loop &loop = *m_known.loops.getLoopFor(step->getParent());
        Value *const test = test_of_counter(loop);
        if (!test) return std::nullopt;
        deciding.insert(&loop);
        parts.insert(test);
      } else if (isa<PHINode>(step)) {
        if (!add_tests_before(*step->getParent(), parts)) return std::nullopt;
      } else if (!follows_from_operands(*step)) {
        return std::nullopt;
      }
      parts.insert_range(step->operand_values());
    }
    return deciding;
  }

  /// Adds the conditions that decide from where `join` is reached. False if they are too many.
  bool add_tests_before(BasicBlock &join, value_set &parts) const {
    const BasicBlock *const fork = m_known.dominators[&join]->getIDom()->getBlock();
    SmallSetVector<BasicBlock *, 8> between(from_range, predecessors(&join));
    for (std::size_t next = 0; next < between.size(); ++next) {
      if (next > longest_formula) return false;
      parts.insert_range(make_filter_range(between[next]->getTerminator()->operand_values(),
                                           [](Value *each) { return !isa<BasicBlock>(each); }));
      if (between[next] != fork) between.insert_range(predecessors(between[next]));
    }
    return true;
  }

  static bool follows_from_operands(const Instruction &step) {
    return isa<BinaryOperator, CastInst, CmpInst, SelectInst, GetElementPtrInst, MinMaxIntrinsic>(
               step) ||
           reads_constant_table(step);
  }

  /// The condition that ends the loop at the latest. Null if the loop cannot be unrolled whole.
  Value *test_of_counter(const Loop &loop) {
    if (hasUnrollTransformation(&loop) == TM_SuppressedByUser) return nullptr;
    SmallVector<BasicBlock *> ends;
    loop.getExitingBlocks(ends);
    if (ends.size() > 1)
      erase_if(ends, [&](const BasicBlock *end) {
        return isa<SCEVCouldNotCompute>(m_known.evolution.getExitCount(&loop, end));
      });
    const auto *const branch =
        ends.empty() ? nullptr : dyn_cast<BranchInst>(ends.front()->getTerminator());
    return branch ? branch->getCondition() : nullptr;
  }

  /// A loop whose bound is another's counter makes about half of its most trips. Where only the
  /// counter's type limits those, the enclosing loop's are the likeliest.
  double mean_trips(const Loop &loop) {
    constexpr unsigned limit_of_type = 1 << 24;
    if (const unsigned trips = m_known.evolution.getSmallConstantTripCount(&loop)) return trips;
    const unsigned most = m_known.evolution.getSmallConstantMaxTripCount(&loop);
    if (most != 0 && most < limit_of_type) return (most + 1) / 2.0;
    const Loop *const outer = loop.getParentLoop();
    return outer ? mean_trips(*outer) : m_budget.instructions;
  }

  double instructions_added_by(const loop_set &wanted) {
    double added = 0;
    for (Loop *const loop : wanted) {
      double copies = mean_trips(*loop) - 1;
      for (Loop *outer = loop->getParentLoop(); outer; outer = outer->getParentLoop())
        if (wanted.contains(outer)) copies *= mean_trips(*outer);
      for (const BasicBlock *const block : loop->blocks())
        added += copies * static_cast<double>(block->size());
    }
    return added;
  }

  const array_budget &m_budget;
  kernel::loop_analyses m_known;
  loop_set m_chosen;
  std::uint64_t m_bytes = 0;
};

} // namespace

void unroll_array_loops(Function &code, const array_budget &budget) {
  const SmallVector<AllocaInst *> arrays = instructions_of<AllocaInst>(code);
  if (arrays.empty()) return;
  array_loops plan(code, budget);
  for (AllocaInst *const array : arrays) plan.consider(*array);
  plan.request();
}

} // namespace sheaf::targets
