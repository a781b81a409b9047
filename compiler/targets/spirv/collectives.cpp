// Collectives: barriers, and sub-groups that are the driver's own.
//
// The collectives use what every Intel driver has had since SPIR-V 1.0: Intel's shuffle, which also
// works among part of a sub-group, and a sum over the sub-group in place of a ballot.
#include "compiler/kernel/builtins.hpp"
#include "compiler/targets/spirv/instructions.hpp"
#include "compiler/targets/spirv/steps.hpp"

#include <sheaf/abi/builtins.hpp>

using namespace llvm;

namespace sheaf::targets::spirv {
namespace {

using kernel::builtin;

CallInst *barrier(IRBuilder<> &build, const CallInst &call, scope who) {
  scope fence = scope::work_group;
  switch (static_cast<abi::memory_scope>(kernel::constant_argument(call, 0))) {
  case abi::memory_scope::system: fence = scope::all_devices; break;
  case abi::memory_scope::device: fence = scope::device; break;
  case abi::memory_scope::work_group: break;
  default: fence = who;
  }
  return instruction(build, "ControlBarrier", build.getVoidTy(),
                     {scope_operand(build, who), scope_operand(build, fence),
                      semantics_operand(build, AtomicOrdering::AcquireRelease)});
}

unsigned sub_group_size(const CallInst &call) {
  const MDNode *required = call.getFunction()->getMetadata("intel_reqd_sub_group_size");
  return mdconst::extract<ConstantInt>(required->getOperand(0))->getZExtValue();
}

CallInst *shuffle(IRBuilder<> &build, const CallInst &call) {
  Value *lane = build.CreateAnd(call.getArgOperand(1), sub_group_size(call) - 1);
  return instruction(build, "SubgroupShuffleINTEL", call.getType(), {call.getArgOperand(0), lane});
}

CallInst *group_sum(IRBuilder<> &build, const CallInst &call) {
  return instruction(
      build, call.getType()->isIntegerTy() ? "GroupIAdd" : "GroupFAdd", call.getType(),
      {scope_operand(build, scope::work_group), call.getArgOperand(1), call.getArgOperand(0)});
}

CallInst *sub_group_fold(IRBuilder<> &build, const CallInst &call) {
  const bool is_integer = call.getType()->isIntegerTy();
  StringRef name = is_integer ? "IAdd" : "FAdd";
  switch (static_cast<abi::atomic_op>(kernel::constant_argument(call, 2))) {
  case abi::atomic_op::min: name = is_integer ? "SMin" : "FMin"; break;
  case abi::atomic_op::max: name = is_integer ? "SMax" : "FMax"; break;
  case abi::atomic_op::unsigned_min: name = "UMin"; break;
  case abi::atomic_op::unsigned_max: name = "UMax"; break;
  default: break;
  }
  return instruction(
      build, "Group" + name, call.getType(),
      {scope_operand(build, scope::sub_group), call.getArgOperand(1), call.getArgOperand(0)});
}

bool only_exchanges_values(builtin which) {
  return is_contained({builtin::shuffle_u32, builtin::shuffle_u64, builtin::shuffle_among,
                       builtin::ballot, builtin::sub_group_fold_u32, builtin::sub_group_fold_u64,
                       builtin::sub_group_fold_f32, builtin::sub_group_fold_f64},
                      which);
}

CallInst *ballot(IRBuilder<> &build, const CallInst &call) {
  Type *word = build.getInt32Ty();
  Value *lane = built_in(build, "SubgroupLocalInvocationId", word, {}, 0, sub_group_size(call));
  Value *bit = build.CreateShl(build.CreateZExt(call.getArgOperand(0), word), lane);
  Value *reduce = build.getInt32(0);
  return instruction(build, "GroupIAdd", word,
                     {scope_operand(build, scope::sub_group), reduce, bit});
}

} // namespace

bool has_sub_group_collectives(const Function &kernel) {
  return any_of(instructions(kernel), [](const Instruction &instruction) {
    const auto which = kernel::builtin_called_by(instruction);
    return which && (which == builtin::sub_group_barrier || only_exchanges_values(*which));
  });
}

void lower_collectives(Function &entry) {
  for (CallInst *call : instructions_of<CallInst>(entry)) {
    const auto which = kernel::builtin_called_by(*call);
    if (!which) continue;
    IRBuilder<> build(call);
    CallInst *result = nullptr;
    switch (*which) {
    case builtin::group_barrier: result = barrier(build, *call, scope::work_group); break;
    case builtin::sub_group_barrier: result = barrier(build, *call, scope::sub_group); break;
    case builtin::shuffle_u32:
    case builtin::shuffle_u64:
    case builtin::shuffle_among: result = shuffle(build, *call); break;
    case builtin::group_sum_u32:
    case builtin::group_sum_u64:
    case builtin::group_sum_f32:
    case builtin::group_sum_f64: result = group_sum(build, *call); break;
    case builtin::sub_group_fold_u32:
    case builtin::sub_group_fold_u64:
    case builtin::sub_group_fold_f32:
    case builtin::sub_group_fold_f64: result = sub_group_fold(build, *call); break;
    case builtin::ballot: result = ballot(build, *call); break;
    default: continue;
    }
    // `convergent` goes on the callee, since LLVM removes it from a call whose callee lacks it.
    result->getCalledFunction()->setConvergent();
    result->setCannotMerge();
    if (only_exchanges_values(*which)) result->setOnlyAccessesInaccessibleMemory();
    replace(*call, result);
  }
}

// Intel's CPU runtime can conclude that a variable which is reached only through pointers never
// lives across a collective, and then gives a short sub-group one shared copy. A final load from
// the variable itself shows that the variable lives on.
void keep_variables_private(Function &entry) {
  for (ReturnInst *end : instructions_of<ReturnInst>(entry))
    for (AllocaInst *variable : instructions_of<AllocaInst>(entry)) {
      IRBuilder<> build(end);
      build.CreateLoad(build.getInt8Ty(), variable, /*isVolatile=*/true);
    }
}

} // namespace sheaf::targets::spirv
