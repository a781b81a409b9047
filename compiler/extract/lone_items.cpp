#include "compiler/extract/lone_items.hpp"

#include "compiler/extract/tangles.hpp"
#include "compiler/kernel/builtins.hpp"
#include "compiler/kernel/kernel.hpp"
#include "compiler/targets/common/rewriting.hpp"

#include <llvm/IR/IRBuilder.h>

using namespace llvm;

namespace sheaf::extract {
namespace {

using kernel::builtin;

/// A loop round a lock votes so that the winner unlocks before the losers try again. An optimiser
/// that saw through the vote would move the unlocking behind the loop, and hang a device that runs
/// work-items in step.
Value *hidden(IRBuilder<> &build, Value *votes) {
  BasicBlock &start = build.GetInsertBlock()->getParent()->getEntryBlock();
  Value *place = IRBuilder<>(&start, start.begin()).CreateAlloca(votes->getType());
  build.CreateStore(votes, place, true);
  return build.CreateLoad(votes->getType(), place, true);
}

/// Null if the call is no question about groups.
Value *answer_to(CallInst &call) {
  IRBuilder<> build(&call);
  const auto number = [&](unsigned value) { return ConstantInt::get(call.getType(), value); };
  const auto ask = [&](builtin query) {
    return build.CreateCall(kernel::declare(*call.getModule(), query), call.getArgOperand(0));
  };
  if (call.getCalledOperand()->getName() == tangle_query_name) return number(1);
  const std::optional<builtin> which = kernel::builtin_called_by(call);
  if (!which) return nullptr;
  switch (*which) {
  case builtin::has_group_sums:
  case builtin::has_word_folds:
  case builtin::local_id:
  case builtin::local_linear_id:
  case builtin::sub_group_id:
  case builtin::sub_group_local_id: return number(0);
  case builtin::active_lanes:
  case builtin::local_size:
  case builtin::sub_group_max_size: return number(1);
  case builtin::group_id: {
    Value *id = ask(builtin::global_id);
    return build.CreateSub(id, ask(builtin::global_offset));
  }
  case builtin::group_count: return ask(builtin::global_size);
  case builtin::sub_group_fold_u32:
  case builtin::sub_group_fold_u64:
  case builtin::sub_group_fold_f32:
  case builtin::sub_group_fold_f64:
  case builtin::shuffle_u32:
  case builtin::shuffle_u64:
  case builtin::shuffle_among: return call.getArgOperand(0);
  case builtin::ballot:
    return hidden(build, build.CreateZExt(call.getArgOperand(0), call.getType()));
  default: return nullptr;
  }
}

} // namespace

bool answer_as_lone_item(Function &entry) {
  const kernel::properties facts = kernel::read_properties(entry);
  if (facts.kind == abi::kernel_kind::nd_range || facts.required_sub_group_size != 0 ||
      facts.required_group_size[0] != 0)
    return false;
  bool has_answered = false;
  for (CallInst *call : targets::instructions_of<CallInst>(entry)) {
    if (kernel::builtin_called_by(*call) == builtin::sub_group_barrier)
      call->eraseFromParent();
    else if (Value *answer = answer_to(*call))
      targets::replace(*call, answer);
    else
      continue;
    has_answered = true;
  }
  return has_answered;
}

} // namespace sheaf::extract
