// Tells a loop that may wait for another work-item from one that only works with atomics.
//
//   while (taken.fetch_max(1) != 0) {}                     waits
//   while (tokens.fetch_sub(1) <= 0) tokens.fetch_add(1);  waits
//   while ((job = next.fetch_add(1)) < jobs) run(job);     works: its own updates end it
//   for (int k = 0; k < n; ++k)                            works: no update decides when it ends
//     if (best.fetch_min(cost[k]) > cost[k]) ++gains;
#include "compiler/spmd/steps.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace sheaf::spmd {
namespace {

SmallVector<const Instruction *> instructions_in(const Loop &loop) {
  SmallVector<const Instruction *> all;
  for (const BasicBlock *block : loop.blocks()) append_range(all, make_pointer_range(*block));
  return all;
}

/// Whether an instruction has little use in a loop but to wait. Other atomic updates also serve to
/// count and accumulate.
bool is_poll(const Instruction *instruction) {
  if (const auto *load = dyn_cast<LoadInst>(instruction)) return !load->isSimple();
  const auto *update = dyn_cast<AtomicRMWInst>(instruction);
  if (!update) return isa<AtomicCmpXchgInst>(instruction);
  return is_contained({AtomicRMWInst::Xchg, AtomicRMWInst::Or, AtomicRMWInst::And},
                      update->getOperation()) ||
         match(update->getValOperand(), m_Zero());
}

const Value *written_address(const Instruction &instruction) {
  if (const auto *store = dyn_cast<StoreInst>(&instruction)) return store->getPointerOperand();
  if (const auto *block = dyn_cast<MemIntrinsic>(&instruction)) return block->getRawDest();
  return isa<AtomicRMWInst, AtomicCmpXchgInst>(instruction) ? instruction.getOperand(0) : nullptr;
}

const Value *read_address(const Instruction &instruction) {
  if (const auto *copy = dyn_cast<MemTransferInst>(&instruction)) return copy->getRawSource();
  return isa<LoadInst>(instruction) ? instruction.getOperand(0) : nullptr;
}

/// Whether two addresses are in one array, and not at two fixed places in it.
bool may_meet(const Value *one, const Value *other, const DataLayout &layout) {
  if (!one || !other || getUnderlyingObject(one, 0) != getUnderlyingObject(other, 0)) return false;
  return one->getPointerOffsetFrom(other, layout).value_or(0) == 0;
}

/// The instructions of a loop that depend on given sources, through operands, branches or memory.
class influence {
public:
  influence(const Loop &loop, function_ref<bool(const Instruction *)> is_source)
      : m_loop(loop), m_body(instructions_in(loop)) {
    m_reached.insert_range(make_filter_range(m_body, is_source));
    for (std::size_t next = 0; next < m_reached.size(); ++next) spread(*m_reached[next]);
  }

  bool reaches_a_branch() const { return any_of(m_reached, IsaPred<BranchInst>); }
  bool reaches_an_exit() const {
    return any_of(m_reached, [&](const Instruction *each) {
      return each->isTerminator() && m_loop.isLoopExiting(each->getParent());
    });
  }

private:
  void spread(const Instruction &source) {
    for (const User *user : source.users())
      if (m_loop.contains(cast<Instruction>(user))) m_reached.insert(cast<Instruction>(user));
    if (source.isTerminator()) return spread_from_branch(*source.getParent());
    const Value *written = written_address(source);
    if (!written) return;
    for (const Instruction *reader : m_body)
      if (const Value *read = read_address(*reader);
          read && (isa<MemIntrinsic>(source) || isa<MemIntrinsic>(reader)
                       ? getUnderlyingObject(read, 0) == getUnderlyingObject(written, 0)
                       : may_meet(read, written, source.getDataLayout())))
        m_reached.insert(reader);
  }

  /// A branch decides what runs until its paths meet again, and which values they bring there.
  void spread_from_branch(const BasicBlock &start) {
    if (!m_meetings) m_meetings.emplace(*m_loop.getHeader()->getParent());
    const DomTreeNode *after = m_meetings->getNode(&start)->getIDom();
    const BasicBlock *meeting = after ? after->getBlock() : nullptr;
    SmallSetVector<const BasicBlock *, 8> decided(from_range, successors(&start));
    for (std::size_t next = 0; next < decided.size(); ++next) {
      const BasicBlock *block = decided[next];
      if (!m_loop.contains(block)) continue;
      for (const Instruction &each : *block)
        if (isa<PHINode>(each) ||
            (block != meeting && (each.isTerminator() || written_address(each))))
          m_reached.insert(&each);
      if (block != meeting) decided.insert_range(successors(block));
    }
  }

  const Loop &m_loop;
  SmallVector<const Instruction *> m_body;
  SmallSetVector<const Instruction *, 16> m_reached;
  std::optional<PostDominatorTree> m_meetings;
};

/// 1 if an instruction is sure to raise its counter, -1 if it is sure to lower it, and otherwise 0.
int direction_of(const Instruction &instruction) {
  const auto *update = dyn_cast<AtomicRMWInst>(&instruction);
  if (!update || !update->getType()->isIntegerTy()) return 0;
  const SimplifyQuery query(update->getDataLayout());
  const Value *step = update->getValOperand();
  const int sign = isKnownPositive(step, query) ? 1 : isKnownNegative(step, query) ? -1 : 0;
  if (update->getOperation() == AtomicRMWInst::Sub) return -sign;
  return update->getOperation() == AtomicRMWInst::Add ? sign : 0;
}

/// The atomic update with whose result `value` rises, or null.
const AtomicRMWInst *ticket_behind(const Value *value, const Loop &loop) {
  if (const auto *carried = dyn_cast<PHINode>(value);
      carried && carried->getParent() == loop.getHeader())
    value = carried->getIncomingValueForBlock(loop.getLoopLatch());
  const Value *inner = nullptr;
  while (match(value, m_ZExtOrSExt(m_Value(inner))) ||
         match(value, m_AddLike(m_Value(inner), m_ConstantInt())) ||
         match(value, m_Shl(m_Value(inner), m_ConstantInt())) ||
         match(value, m_Mul(m_Value(inner), m_StrictlyPositive())))
    value = inner;
  return dyn_cast<AtomicRMWInst>(value);
}

/// Whether each iteration moves a counter towards the bound at which `exit` leaves the loop, and
/// nothing in the loop moves the counter back.
bool runs_out_of_tickets(const Loop &loop, const BasicBlock &exit,
                         const DominatorTree &dominators) {
  const auto is_in_each_round = [&](const BasicBlock *block) {
    return loop.contains(block) && dominators.dominates(block, loop.getLoopLatch());
  };
  const auto *branch = dyn_cast<BranchInst>(exit.getTerminator());
  const auto *test = branch ? dyn_cast<ICmpInst>(branch->getCondition()) : nullptr;
  if (!test || test->isEquality() || !is_in_each_round(&exit)) return false;
  const CmpInst::Predicate stays =
      loop.contains(branch->getSuccessor(0)) ? test->getPredicate() : test->getInversePredicate();
  const bool left_must_rise = ICmpInst::isLT(stays) || ICmpInst::isLE(stays);

  return any_of(seq(2U), [&](unsigned side) {
    const AtomicRMWInst *ticket = ticket_behind(test->getOperand(side), loop);
    const Value *bound = test->getOperand(1 - side);
    const auto *reread = dyn_cast<LoadInst>(bound);
    const bool is_fixed = loop.isLoopInvariant(bound) ||
                          (reread && reread->isSimple() && loop.hasLoopInvariantOperands(reread));
    if (!ticket || !is_fixed || !is_in_each_round(ticket->getParent()) ||
        !loop.isLoopInvariant(ticket->getPointerOperand()))
      return false;
    const int wanted = left_must_rise == (side == 0) ? 1 : -1;
    return all_of(instructions_in(loop), [&](const Instruction *each) {
      if (runs_lane_by_lane(*each)) return false;
      return !may_meet(written_address(*each), ticket->getPointerOperand(),
                       each->getDataLayout()) ||
             direction_of(*each) == wanted;
    });
  });
}

} // namespace

bool may_wait(const Loop &loop, const DominatorTree &dominators) {
  if (influence(loop, is_poll).reaches_a_branch()) return true;
  if (!influence(loop, IsaPred<AtomicRMWInst>).reaches_an_exit()) return false;
  SmallVector<BasicBlock *> exits;
  loop.getExitingBlocks(exits);
  return none_of(
      exits, [&](const BasicBlock *exit) { return runs_out_of_tickets(loop, *exit, dominators); });
}

} // namespace sheaf::spmd
