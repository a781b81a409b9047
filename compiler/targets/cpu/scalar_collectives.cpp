// Rewrites shuffles and ballots for code that runs one work-item at a time: each work-item leaves
// its value in group memory, and reads the others' values between two sub-group barriers.
//
// Relies on the entry running one sub-group at a time, from the group's first work-item on.
#include "compiler/kernel/builtins.hpp"
#include "compiler/kernel/kernel.hpp"
#include "compiler/targets/common/flow_builder.hpp"
#include "compiler/targets/common/lone_lanes.hpp"
#include "compiler/targets/common/rewriting.hpp"
#include "compiler/targets/cpu/steps.hpp"

#include <sheaf/abi/builtins.hpp>

using namespace llvm;
using sheaf::kernel::builtin;

namespace sheaf::targets::cpu {
namespace {

// Extraction numbers its sites from 0 up.
constexpr std::uint32_t shuffle_site = ~0U;
constexpr std::uint32_t ballot_site = ~1U;
constexpr std::uint32_t present_site = ~2U;
constexpr std::uint32_t requests_site = ~3U;

class exchange_builder : public flow_builder {
public:
  using flow_builder::flow_builder;

  CallInst *call(builtin which, ArrayRef<Value *> arguments = {}) {
    return CreateCall(kernel::declare(*GetInsertBlock()->getModule(), which), arguments);
  }
  Value *memory(std::uint64_t bytes, std::uint32_t site) {
    return call(builtin::group_memory, {getInt64(bytes), getInt64(8), getInt32(site)});
  }
  Value *votes() { return memory(4, ballot_site); }
  CallInst *barrier() {
    return call(builtin::sub_group_barrier,
                getInt32(static_cast<std::uint32_t>(abi::memory_scope::sub_group)));
  }
  void pause() {
    CallInst *marked = barrier();
    marked->addFnAttr(Attribute::get(getContext(), spmd::pause_marker));
    marked->setCannotMerge();
  }
};

Value *expand_shuffle(CallInst &shuffle, unsigned size) {
  exchange_builder b(&shuffle);
  const auto slot = [&](Value *lane) {
    return b.CreateGEP(b.getInt64Ty(), b.memory(std::uint64_t{8} * size, shuffle_site),
                       b.CreateAnd(lane, size - 1));
  };
  b.CreateStore(shuffle.getArgOperand(0), slot(b.call(builtin::sub_group_local_id)));
  b.barrier();
  Value *result = b.CreateFreeze(b.CreateLoad(shuffle.getType(), slot(shuffle.getArgOperand(1))));
  b.barrier();
  return result;
}

/// Each work-item withdraws its own vote afterwards, so absent work-items read as false.
Value *expand_ballot(CallInst &ballot) {
  exchange_builder b(&ballot);
  const auto read = [&] { return b.CreateLoad(b.getInt32Ty(), b.votes()); };
  Value *own = b.CreateShl(b.CreateZExt(b.CreateFreeze(ballot.getArgOperand(0)), b.getInt32Ty()),
                           b.call(builtin::sub_group_local_id));
  Value *with_own = b.CreateOr(read(), own);
  b.CreateStore(with_own, b.votes());
  b.barrier();
  Value *result = read();
  b.barrier();
  Value *without_own = b.CreateXor(read(), own);
  b.CreateStore(without_own, b.votes());
  return result;
}

/// The members can arrive in different turns. Each posts a request and pauses until it has been
/// served, and the member that finds all the others waiting serves them all.
///
/// While some members pause, the rest of the sub-group has returned or stands at a barrier. So a
/// member without a request will never come.
Value *expand_shuffle_among(CallInst &shuffle, unsigned size) {
  enum field : unsigned { value, source, members, result, field_count };
  BasicBlock *before = shuffle.getParent(), *after = before->splitBasicBlock(&shuffle);
  before->getTerminator()->eraseFromParent();
  exchange_builder b(before);
  Type *word = b.getInt32Ty();
  const auto at = [&](Value *lane, field which) {
    return b.CreateGEP(ArrayType::get(word, field_count),
                       b.memory(std::uint64_t{4} * field_count * size, requests_site),
                       {lane, b.getInt32(which)});
  };
  const auto read = [&](Value *lane, field which) { return b.CreateLoad(word, at(lane, which)); };
  // A bit for each work-item that has a request. Serving a request clears its `members`.
  const auto present = [&] { return b.memory(4, present_site); };
  Value *own = b.call(builtin::sub_group_local_id), *wanted = shuffle.getArgOperand(2);
  const auto toggle_presence = [&] {
    b.CreateStore(b.CreateXor(b.CreateLoad(word, present()), b.CreateShl(b.getInt32(1), own)),
                  present());
  };
  const auto for_each_member = [&](loop_body body) {
    b.repeat(b.getInt64(0), b.getInt64(size), 1, [&](Value *index) {
      Value *lane = b.CreateTrunc(index, word);
      Value *here = b.CreateAnd(b.CreateLoad(word, present()), wanted);
      b.only_if(b.CreateTrunc(b.CreateLShr(here, lane), b.getInt1Ty()), [&] { body(lane); });
    });
  };

  b.CreateStore(shuffle.getArgOperand(0), at(own, value));
  b.CreateStore(b.CreateAnd(shuffle.getArgOperand(1), size - 1), at(own, source));
  b.CreateStore(wanted, at(own, members));
  toggle_presence();
  AllocaInst *all_wait = b.variable(b.getInt1Ty());
  b.do_while([&] {
    b.pause();
    b.CreateStore(b.getTrue(), all_wait);
    for_each_member([&](Value *lane) {
      b.CreateStore(b.CreateAnd(b.read(all_wait), b.CreateICmpEQ(read(lane, members), wanted)),
                    all_wait);
    });
    b.only_if(b.read(all_wait), [&] {
      for_each_member([&](Value *lane) {
        b.CreateStore(b.CreateFreeze(read(read(lane, source), value)), at(lane, result));
        b.CreateStore(b.getInt32(0), at(lane, members));
      });
    });
    return b.CreateIsNotNull(read(own, members));
  });
  toggle_presence();
  Value *received = read(own, result);
  b.CreateBr(after);
  return received;
}

void clear_at_start(Function &kernel, std::uint32_t site) {
  exchange_builder b(&*kernel.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  Value *bits = b.memory(4, site);
  Value *is_first = b.CreateIsNull(b.call(builtin::local_linear_id));
  b.CreateStore(b.CreateSelect(is_first, b.getInt32(0), b.CreateLoad(b.getInt32Ty(), bits)), bits);
}

} // namespace

void expand_collectives(Function &kernel) {
  const unsigned size = kernel::read_properties(kernel).sub_group_size();
  answer_active_lanes_alone(kernel);
  // All of a sub-group reads before any of it writes, and all writes before any reads again.
  for (StoreInst *message : volatile_messages(kernel)) {
    exchange_builder(message).pause();
    exchange_builder(message->getNextNode()).pause();
  }
  for (const builtin shuffle : {builtin::shuffle_u32, builtin::shuffle_u64})
    for (CallInst *call : kernel::calls_to(kernel, shuffle))
      replace(*call, expand_shuffle(*call, size));

  const SmallVector<CallInst *> partial = kernel::calls_to(kernel, builtin::shuffle_among);
  if (!partial.empty()) clear_at_start(kernel, present_site);
  for (CallInst *call : partial) replace(*call, expand_shuffle_among(*call, size));

  const SmallVector<CallInst *> ballots = kernel::calls_to(kernel, builtin::ballot);
  if (!ballots.empty()) clear_at_start(kernel, ballot_site);
  for (CallInst *call : ballots) replace(*call, expand_ballot(*call));
}

} // namespace sheaf::targets::cpu
