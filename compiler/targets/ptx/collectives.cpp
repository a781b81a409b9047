// Collectives: a work-group is a block, and a sub-group is a warp, or a half or quarter of one.
//
// Every work-item of a sub-group reaches a collective, so its member mask names them all, except in
// `shuffle_among`. It never names the rest of the warp, which may be elsewhere. Threads that a
// short last warp lacks count as exited, which the mask may name.
//
// `lower_collectives` gives every shuffle an index. After optimisation, `select_shuffles` drops the
// index wherever the instruction can compute it:
//   %from = xor i32 %laneid, 16
//   %v = shfl.sync.idx(-1, %x, %from, 31)    =>    %v = shfl.sync.bfly(-1, %x, 16, 31)
#include "compiler/kernel/builtins.hpp"
#include "compiler/kernel/kernel.hpp"
#include "compiler/targets/ptx/steps.hpp"

#include <sheaf/abi/builtins.hpp>
#include <sheaf/abi/ptx.hpp>

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace sheaf::targets::ptx {
namespace {

using kernel::builtin;

constexpr std::uint32_t whole_warp = ~0U;
constexpr std::uint32_t last_lane = abi::ptx_sub_group_size - 1;

/// The threads of a warp that make up the caller's sub-group.
class warp_part {
public:
  warp_part(IRBuilder<> &build, unsigned size) : m_build(build), m_size(size) {}

  Value *local_id() { return is_whole() ? lane() : m_build.CreateAnd(lane(), m_size - 1); }
  Value *members() { return in_warp(m_build.getInt32(every_item())); }
  /// Turns a mask of the sub-group's work-items into one of the warp's threads.
  Value *in_warp(Value *items) {
    return is_whole() ? items : m_build.CreateShl(m_build.CreateAnd(items, every_item()), first());
  }

  Value *shuffle(Value *value, Value *from, Value *among) {
    // The second byte cuts the warp into segments, within which `from` wraps.
    const std::uint32_t bounds = (abi::ptx_sub_group_size - m_size) << 8 | last_lane;
    return m_build.CreateIntrinsic(Intrinsic::nvvm_shfl_sync_idx_i32,
                                   {among, value, from, m_build.getInt32(bounds)});
  }

  Value *shuffle_halves(Value *value, Value *from) {
    const auto half = [&](unsigned shift) {
      Value *word = m_build.CreateTrunc(m_build.CreateLShr(value, shift), m_build.getInt32Ty());
      word = shuffle(word, from, members());
      return m_build.CreateShl(m_build.CreateZExt(word, value->getType()), shift);
    };
    Value *low = half(0);
    return m_build.CreateOr(low, half(32));
  }

  Value *ballot(Value *vote) {
    return in_part(m_build.CreateIntrinsic(Intrinsic::nvvm_vote_ballot_sync, {members(), vote}));
  }
  Value *active() { return in_part(m_build.CreateIntrinsic(Intrinsic::nvvm_activemask, {})); }

private:
  Value *in_part(Value *threads) {
    return is_whole() ? threads
                      : m_build.CreateAnd(m_build.CreateLShr(threads, first()), every_item());
  }
  bool is_whole() const { return m_size == abi::ptx_sub_group_size; }
  std::uint32_t every_item() const { return maskTrailingOnes<std::uint32_t>(m_size); }
  Value *first() { return m_build.CreateAnd(lane(), ~(m_size - 1)); }
  Value *lane() {
    CallInst *id = m_build.CreateIntrinsic(Intrinsic::nvvm_read_ptx_sreg_laneid, {});
    id->addRangeRetAttr({APInt(32, 0), APInt(32, abi::ptx_sub_group_size)});
    return id;
  }

  IRBuilder<> &m_build;
  std::uint32_t m_size;
};

/// CUDA's barriers order memory within the block. A wider scope needs a fence on each side: one
/// thread may acquire for the others before the barrier, and release for them after it.
void barrier(IRBuilder<> &build, const CallInst &call, Intrinsic::ID kind, Value *operand) {
  const auto scope = static_cast<abi::memory_scope>(kernel::constant_argument(call, 0));
  const auto fence = [&] {
    if (scope <= abi::memory_scope::work_group) return;
    build.CreateFence(AtomicOrdering::AcquireRelease,
                      scope == abi::memory_scope::device
                          ? build.getContext().getOrInsertSyncScopeID("device")
                          : SyncScope::ID{SyncScope::System});
  };
  fence();
  build.CreateIntrinsic(kind, {operand});
  fence();
}

Intrinsic::ID fold_for(abi::atomic_op op) {
  switch (op) {
  case abi::atomic_op::min: return Intrinsic::nvvm_redux_sync_min;
  case abi::atomic_op::max: return Intrinsic::nvvm_redux_sync_max;
  case abi::atomic_op::unsigned_min: return Intrinsic::nvvm_redux_sync_umin;
  case abi::atomic_op::unsigned_max: return Intrinsic::nvvm_redux_sync_umax;
  default: return Intrinsic::nvvm_redux_sync_add;
  }
}

auto m_lane() { return m_Intrinsic<Intrinsic::nvvm_read_ptx_sreg_laneid>(); }

/// The lanes for which `condition` can have the value `outcome`, as a mask.
std::uint32_t lanes_where(Value *condition, bool outcome) {
  Value *left = nullptr, *right = nullptr;
  if (outcome ? match(condition, m_LogicalAnd(m_Value(left), m_Value(right)))
              : match(condition, m_LogicalOr(m_Value(left), m_Value(right))))
    return lanes_where(left, outcome) & lanes_where(right, outcome);

  CmpPredicate predicate;
  const APInt *offset = nullptr;
  if (!match(condition,
             m_ICmp(predicate, m_CombineOr(m_lane(), m_AddLike(m_lane(), m_APInt(offset))),
                    m_Value(right))))
    return whole_warp;
  const ConstantRange allowed = ConstantRange::makeAllowedICmpRegion(
      outcome ? CmpInst::Predicate(predicate) : CmpInst::getInversePredicate(predicate),
      computeConstantRange(right, false));
  std::uint32_t lanes = 0;
  for (std::uint32_t lane = 0; lane <= last_lane; ++lane)
    if (allowed.contains(APInt(32, lane) + (offset ? *offset : APInt(32, 0)))) lanes |= 1U << lane;
  return lanes;
}

/// The lanes in which `value` can matter: scans discard what the first lanes receive.
std::uint32_t lanes_that_use(Instruction &value, unsigned depth = 0) {
  constexpr unsigned max_depth = 6;
  std::uint32_t lanes = 0;
  for (const Use &use : value.uses()) {
    auto &user = *cast<Instruction>(use.getUser());
    if (auto *select = dyn_cast<SelectInst>(&user); select && use.getOperandNo() != 0)
      lanes |= lanes_where(select->getCondition(), use.getOperandNo() == 1);
    else if (depth < max_depth && isSafeToSpeculativelyExecute(&user))
      lanes |= lanes_that_use(user, depth + 1);
    else
      return whole_warp;
  }
  return lanes;
}

/// `up` and `down` leave the lanes at the `edge` their own values, so no select need do that.
void drop_edge_selects(Value &received, Value &own, std::uint32_t edge) {
  for (User *user : SmallVector<User *>(received.users())) {
    Value *before = nullptr;
    if (isa<BitCastInst>(user) && match(&own, m_BitCast(m_Value(before))))
      drop_edge_selects(*user, *before, edge);
    for (const bool keeps_own_if : {false, true})
      if (auto *select = dyn_cast<SelectInst>(user);
          select && select->getOperand(keeps_own_if ? 1 : 2) == &own &&
          select->getOperand(keeps_own_if ? 2 : 1) == &received &&
          (lanes_where(select->getCondition(), keeps_own_if) & ~edge) == 0)
        select->replaceAllUsesWith(&received);
  }
}

void select_shuffle(IntrinsicInst &indexed) {
  // A narrow sub-group's shuffle, or a program's own, may cut the warp into segments.
  if (!match(indexed.getArgOperand(3), m_SpecificInt(last_lane))) return;
  Value *from = indexed.getArgOperand(2), *operand = nullptr;
  if (match(from, m_And(m_Value(operand), m_SpecificInt(last_lane)))) from = operand;
  IRBuilder<> build(&indexed);
  const auto use_mode = [&](Intrinsic::ID mode, Value *distance) {
    const std::uint32_t bound = mode == Intrinsic::nvvm_shfl_sync_up_i32 ? 0 : last_lane;
    replace(indexed,
            build.CreateIntrinsic(mode, {indexed.getArgOperand(0), indexed.getArgOperand(1),
                                         distance, build.getInt32(bound)}));
  };
  if (match(from, m_c_Xor(m_lane(), m_Value(operand))))
    return use_mode(Intrinsic::nvvm_shfl_sync_bfly_i32, operand);

  const APInt *step = nullptr;
  if (!match(from, m_AddLike(m_lane(), m_APInt(step)))) return;
  // An index wraps round the warp, whereas `up` and `down` leave a lane at the edge its own value.
  const std::uint32_t down = step->getZExtValue() & last_lane;
  if (down == 0) return;
  const std::uint32_t up = abi::ptx_sub_group_size - down;
  const std::uint32_t wrapping = whole_warp << up, users = lanes_that_use(indexed);
  const bool goes_down = (users & wrapping) == 0;
  if (!goes_down && (users & ~wrapping) != 0) return;
  drop_edge_selects(indexed, *indexed.getArgOperand(1), goes_down ? wrapping : ~wrapping);
  use_mode(goes_down ? Intrinsic::nvvm_shfl_sync_down_i32 : Intrinsic::nvvm_shfl_sync_up_i32,
           build.getInt32(goes_down ? down : up));
}

} // namespace

void accept_word_folds(Function &kernel) {
  const unsigned size = kernel::read_properties(kernel).sub_group_size();
  for (CallInst *call : kernel::calls_to(kernel, builtin::has_word_folds))
    replace(*call, ConstantInt::getTrue(call->getType()));
  for (CallInst *call : kernel::calls_to(kernel, builtin::sub_group_fold_u32)) {
    if (abi::group_sum(kernel::constant_argument(*call, 1)) != abi::group_sum::total) continue;
    IRBuilder<> build(call);
    replace(*call,
            build.CreateIntrinsic(fold_for(abi::atomic_op(kernel::constant_argument(*call, 2))),
                                  {call->getArgOperand(0), warp_part(build, size).members()}));
  }
}

void lower_collectives(Function &kernel) {
  const unsigned size = kernel::read_properties(kernel).sub_group_size();
  for (CallInst *call : instructions_of<CallInst>(kernel)) {
    const auto which = kernel::builtin_called_by(*call);
    if (!which) continue;
    IRBuilder<> build(call);
    warp_part part(build, size);
    Value *result = nullptr;
    switch (*which) {
    case builtin::group_barrier:
      barrier(build, *call, Intrinsic::nvvm_barrier_cta_sync_aligned_all, build.getInt32(0));
      break;
    case builtin::sub_group_barrier:
      barrier(build, *call, Intrinsic::nvvm_bar_warp_sync, part.members());
      break;
    case builtin::sub_group_local_id: result = part.local_id(); break;
    case builtin::shuffle_u32:
      result = part.shuffle(call->getArgOperand(0), call->getArgOperand(1), part.members());
      break;
    case builtin::shuffle_among:
      result = part.shuffle(call->getArgOperand(0), call->getArgOperand(1),
                            part.in_warp(call->getArgOperand(2)));
      break;
    case builtin::shuffle_u64:
      result = part.shuffle_halves(call->getArgOperand(0), call->getArgOperand(1));
      break;
    case builtin::ballot: result = part.ballot(call->getArgOperand(0)); break;
    case builtin::active_lanes: result = part.active(); break;
    default: continue;
    }
    replace(*call, result);
  }
}

void select_shuffles(Function &entry) {
  for (IntrinsicInst *call : instructions_of<IntrinsicInst>(entry))
    if (call->getIntrinsicID() == Intrinsic::nvvm_shfl_sync_idx_i32) select_shuffle(*call);
}

} // namespace sheaf::targets::ptx
