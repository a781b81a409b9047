#include "compiler/lower/cpu/scalar_collectives.hpp"

#include "compiler/kernel/builtins.hpp"
#include "compiler/kernel/kernel.hpp"

#include <sheaf/abi/builtins.hpp>

#include <llvm/IR/IRBuilder.h>

using namespace llvm;
using sheaf::kernel::builtin;

namespace sheaf::lower::cpu {
namespace {

// Extraction numbers its sites from 0 up.
constexpr std::uint32_t shuffle_site = ~0U;
constexpr std::uint32_t ballot_site = ~1U;

class exchange_builder : public IRBuilder<> {
public:
  using IRBuilder<>::IRBuilder;

  Value *call(builtin which, ArrayRef<Value *> arguments = {}) {
    return CreateCall(kernel::declare(*GetInsertBlock()->getModule(), which), arguments);
  }
  Value *memory(std::uint64_t bytes, std::uint32_t site) {
    return call(builtin::group_memory, {getInt64(bytes), getInt64(8), getInt32(site)});
  }
  Value *votes() { return memory(4, ballot_site); }
  void barrier() {
    call(builtin::sub_group_barrier,
         getInt32(static_cast<std::uint32_t>(abi::memory_scope::sub_group)));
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

/// Each work-item withdraws its own vote afterwards, so those that are absent read as false.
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

void clear_votes_at_start(Function &kernel) {
  exchange_builder b(&*kernel.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  Value *votes = b.votes();
  Value *is_first = b.CreateIsNull(b.call(builtin::local_linear_id));
  b.CreateStore(b.CreateSelect(is_first, b.getInt32(0), b.CreateLoad(b.getInt32Ty(), votes)),
                votes);
}

} // namespace

void expand_collectives(Function &kernel) {
  const auto replace = [](CallInst *call, Value *with) {
    call->replaceAllUsesWith(with);
    call->eraseFromParent();
  };
  const unsigned size = kernel::read_properties(kernel).sub_group_size();
  for (const builtin shuffle : {builtin::shuffle_u32, builtin::shuffle_u64})
    for (CallInst *call : kernel::calls_to(kernel, shuffle))
      replace(call, expand_shuffle(*call, size));

  const SmallVector<CallInst *> ballots = kernel::calls_to(kernel, builtin::ballot);
  if (!ballots.empty()) clear_votes_at_start(kernel);
  for (CallInst *call : ballots) replace(call, expand_ballot(*call));
}

} // namespace sheaf::lower::cpu
