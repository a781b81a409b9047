// Rows can share only control flow on which they agree. So each region under a branch that depends
// on the row first becomes a call, which is repeated like any other instruction:
//
//   if (y < m) body(y);   becomes   if (y < m && y + 1 < m) { body of both rows }
//                                   else { region(y); region(y + 1); }
//
// A small region gets only the second line. The calls are inlined again at the end.
#include "compiler/targets/cpu/stacked_rows.hpp"

#include "compiler/kernel/builtins.hpp"
#include "compiler/kernel/subroutines.hpp"
#include "compiler/targets/common/rewriting.hpp"
#include "compiler/targets/cpu/inlining.hpp"
#include "support/assert.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/CodeExtractor.h>

using namespace llvm;

namespace sheaf::targets::cpu {
namespace {

constexpr unsigned most_instructions = 1000, most_regions = 24;
/// Each is a copy of a region for the rows that agree.
constexpr unsigned most_shortcuts = 3;
/// A stencil with this many loads has some in common with the next row's. So has any loop.
constexpr unsigned least_loads_of_stencil = 9;

using value_set = SmallSetVector<const Value *, 32>;

bool is_barrier(const Instruction &each) {
  return kernel::builtin_called_by(each) == kernel::builtin::group_barrier;
}

void add_dependants(value_set &values) {
  for (unsigned next = 0; next < values.size(); ++next) values.insert_range(values[next]->users());
}

value_set depending_on_axis(const Function &item, unsigned axis) {
  value_set found;
  for (const unsigned id : {global_id + axis, unshifted_id + axis, local_id + axis})
    found.insert(item.getArg(id));
  found.insert(item.getArg(local_linear_id));
  for (const Instruction &each : instructions(item))
    if (isa<AllocaInst>(each)) found.insert(&each);
  add_dependants(found);
  return found;
}

/// What each row needs a copy of.
value_set own_to_rows(const Function &item) {
  value_set found = depending_on_axis(item, 1);
  for (const Instruction &each : instructions(item))
    if ((each.mayHaveSideEffects() || each.isAtomic()) && !is_barrier(each)) found.insert(&each);
  add_dependants(found);
  return found;
}

/// The blocks between the end of `head` and the place where all paths from there meet.
struct region {
  BasicBlock *head;
  SmallSetVector<BasicBlock *, 8> blocks{};

  /// Whether control enters only from the head.
  bool is_closed() const {
    return !blocks.contains(head) && all_of(blocks, [&](BasicBlock *block) {
      return all_of(predecessors(block),
                    [&](BasicBlock *from) { return from == head || blocks.contains(from); });
    });
  }
};

/// The smallest closed region that takes in the branch at the end of `block`.
std::optional<region> region_around(BasicBlock &block, const DominatorTree &dominators) {
  const PostDominatorTree after(*block.getParent());
  BasicBlock *end = &block;
  for (const DomTreeNode *head = dominators.getNode(&block); head; head = head->getIDom()) {
    BasicBlock *const own_end = after.getNode(head->getBlock())->getIDom()->getBlock();
    end = !own_end || end == &block ? own_end : after.findNearestCommonDominator(end, own_end);
    if (!end) break;
    region found{head->getBlock()};
    const auto reach_from = [&](BasicBlock *from) {
      for (BasicBlock *next : successors(from))
        if (next != end) found.blocks.insert(next);
    };
    reach_from(found.head);
    for (unsigned next = 0; next < found.blocks.size(); ++next) reach_from(found.blocks[next]);
    if (found.is_closed() && (found.head == &block || found.blocks.contains(&block))) return found;
  }
  return std::nullopt;
}

/// The outcome of the head's branch under which rows have much to share, if there is one.
std::optional<bool> rewarding_outcome(const region &part, const DominatorTree &dominators) {
  const auto *branch = dyn_cast<BranchInst>(part.head->getTerminator());
  if (!branch || !branch->isConditional()) return std::nullopt;
  const LoopInfo loops(dominators);
  unsigned loads[2] = {};
  for (const unsigned side : {0, 1})
    for (BasicBlock *block : part.blocks)
      if (dominators.dominates(BasicBlockEdge(part.head, branch->getSuccessor(side)), block))
        loads[side] +=
            count_if(*block, IsaPred<LoadInst>) *
            (loops.getLoopDepth(block) > loops.getLoopDepth(part.head) ? least_loads_of_stencil
                                                                       : 1);
  if (std::max(loads[0], loads[1]) < least_loads_of_stencil) return std::nullopt;
  return loads[0] >= loads[1];
}

class stacker {
public:
  explicit stacker(Function &item) : m_item(item) {}

  bool run(unsigned rows) {
    const bool is_possible = hide_branches_of_rows() && !do_rows_share_a_store();
    if (is_possible) repeat_for_rows(rows);
    // An inner region is older than the one that calls it.
    for (Function *each : reverse(m_regions)) {
      while (!each->use_empty()) inline_call(*cast<CallBase>(each->user_back()));
      each->eraseFromParent();
    }
    return is_possible;
  }

private:
  BasicBlock *first_branch_of_rows() const {
    const value_set own = own_to_rows(m_item);
    for (BasicBlock *block : ReversePostOrderTraversal(&m_item))
      if (own.contains(block->getTerminator()) && !m_shortcuts.contains(block->getTerminator()))
        return block;
    return nullptr;
  }

  bool hide_branches_of_rows() {
    while (BasicBlock *const block = first_branch_of_rows()) {
      const DominatorTree dominators(m_item);
      const std::optional<region> part = region_around(*block, dominators);
      if (!part || m_regions.size() == most_regions ||
          any_of(part->blocks, [](const BasicBlock *each) { return any_of(*each, is_barrier); }))
        return false;
      const bool may_cut_short = part->head == block && m_shortcuts.size() < most_shortcuts;
      if (!outline(*part, may_cut_short ? rewarding_outcome(*part, dominators) : std::nullopt))
        return false;
    }
    return true;
  }

  /// That is a race, but rows that ran one after the other would each count in `sum[x] += 1`.
  bool do_rows_share_a_store() const {
    const value_set own = own_to_rows(m_item);
    return any_of(instructions_of<StoreInst>(m_item),
                  [&](const StoreInst *each) { return !own.contains(each->getPointerOperand()); });
  }

  bool outline(const region &part, std::optional<bool> usual_outcome) {
    Instruction *const branch = part.head->getTerminator();
    SmallVector<BasicBlock *> blocks{part.head->splitBasicBlock(branch)};
    append_range(blocks, part.blocks);
    Value *const condition = usual_outcome ? cast<BranchInst>(branch)->getCondition() : nullptr;
    Function *const outlined =
        CodeExtractor(blocks).extractCodeRegion(CodeExtractorAnalysisCache(m_item));
    if (!outlined) return false;
    m_regions.push_back(outlined);
    if (usual_outcome)
      add_shortcut(*cast<CallInst>(outlined->user_back()), *condition, *usual_outcome);
    return true;
  }

  void add_shortcut(CallInst &call, Value &condition, bool outcome) {
    SHEAF_ASSERT(call.getType()->isVoidTy());
    IRBuilder<> b(&call);
    Instruction *agreed = nullptr, *otherwise = nullptr;
    BasicBlock *const head = call.getParent();
    SplitBlockAndInsertIfThenElse(outcome ? &condition : b.CreateNot(&condition), &call, &agreed,
                                  &otherwise);
    m_shortcuts.insert(head->getTerminator());
    call.moveBefore(otherwise->getIterator());
    auto *const copy = cast<CallInst>(call.clone());
    copy->insertBefore(agreed->getIterator());
    copy->replaceUsesOfWith(&condition, b.getInt1(outcome));
    inline_call(*copy);
  }

  void repeat_for_rows(unsigned rows) {
    const value_set own = own_to_rows(m_item);
    SmallVector<Instruction *> originals;
    for (Instruction &each : instructions(m_item))
      if (own.contains(&each)) originals.push_back(&each);
    SmallVector<DenseMap<Value *, Value *>> other_rows;
    // Each copy goes right after its original, so the last row comes first.
    for (unsigned row = rows - 1; row != 0; --row) {
      DenseMap<Value *, Value *> copies = ids_of_row(row);
      for (Instruction *each : originals)
        if (!each->isTerminator()) {
          Instruction *const copy = each->clone();
          copy->insertAfter(each);
          copies[each] = copy;
        }
      for (Instruction *each : originals)
        if (!each->isTerminator())
          for (Use &operand : cast<Instruction>(copies[each])->operands())
            operand = copies.lookup_or(operand, operand.get());
      other_rows.push_back(std::move(copies));
    }
    for (Instruction *each : originals) {
      if (!each->isTerminator()) continue;
      SHEAF_ASSERT(m_shortcuts.contains(each));
      auto &shortcut = cast<BranchInst>(*each);
      Value *const of_first_row = shortcut.getCondition();
      for (const auto &copies : other_rows)
        shortcut.setCondition(
            IRBuilder<>(each).CreateLogicalAnd(shortcut.getCondition(), copies.at(of_first_row)));
    }
  }

  DenseMap<Value *, Value *> ids_of_row(unsigned row) {
    IRBuilder<> b(&m_item.getEntryBlock(), m_item.getEntryBlock().begin());
    DenseMap<Value *, Value *> ids;
    for (const unsigned id : {global_id + 1, unshifted_id + 1, local_id + 1})
      ids[m_item.getArg(id)] = b.CreateNUWAdd(m_item.getArg(id), b.getInt64(row));
    Value *const linear = m_item.getArg(local_linear_id);
    ids[linear] =
        b.CreateNUWAdd(linear, b.CreateNUWMul(m_item.getArg(local_size), b.getInt64(row)));
    return ids;
  }

  Function &m_item;
  SmallVector<Function *> m_regions;
  /// Branches that take their first way only if all rows would.
  SmallPtrSet<const Instruction *, 4> m_shortcuts;
};

} // namespace

stacking judge_stacking(const item_function &item) {
  Function &function = *item.function;
  if (item.facts.dimensions < 2 || item.linear_batches || item.flat_range ||
      function.getInstructionCount() > most_instructions ||
      kernel::with_subroutines(function).size() > 1)
    return stacking::impossible;

  const value_set of_columns = depending_on_axis(function, 0);
  const value_set of_rows = depending_on_axis(function, 1);
  const LoopInfo loops{DominatorTree(function)};
  bool shares_loads_in_loop = false, has_rows = false;
  for (const Instruction &each : instructions(function)) {
    if (each.isVolatile() || isa<UnreachableInst>(each)) return stacking::impossible;
    has_rows |= of_rows.contains(&each) && each.mayWriteToMemory();
    shares_loads_in_loop |= isa<LoadInst>(each) && of_columns.contains(&each) &&
                            !of_rows.contains(&each) && loops.getLoopFor(each.getParent());
  }
  if (!has_rows) return stacking::impossible;
  return shares_loads_in_loop ? stacking::promising : stacking::possible;
}

bool stack_rows(const item_function &item, unsigned rows) {
  SHEAF_ASSERT(rows > 1 && judge_stacking(item) != stacking::impossible);
  return stacker(*item.function).run(rows);
}

} // namespace sheaf::targets::cpu
