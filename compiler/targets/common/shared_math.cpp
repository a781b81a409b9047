#include "compiler/targets/common/shared_math.hpp"

#include "compiler/kernel/subroutines.hpp"
#include "compiler/targets/common/fast_math.hpp"
#include "compiler/targets/common/rewriting.hpp"

#include <llvm/IR/IRBuilder.h>

#include <map>

using namespace llvm;

namespace sheaf::targets {
namespace {

/// A constant argument lets the optimiser fold a call, or turn `pow` into products.
bool can_be_shared(const CallInst &call) {
  return is_inexact_call(call) && call.doesNotAccessMemory() &&
         call.getType()->isFloatingPointTy() && none_of(call.args(), IsaPred<Constant>) &&
         !call.getCalledFunction()->getName().starts_with("__sheaf_") &&
         !kernel::subroutine_called_by(call);
}

Function &wrap(CallInst &call) {
  Function &caller = *call.getFunction();
  Function &wrapper =
      *Function::Create(call.getFunctionType(), Function::InternalLinkage,
                        "math." + call.getCalledFunction()->getName(), caller.getParent());
  wrapper.addFnAttr(Attribute::NoInline);
  wrapper.setDoesNotAccessMemory();
  wrapper.setDoesNotThrow();
  wrapper.setWillReturn();
  IRBuilder<> build(BasicBlock::Create(call.getContext(), "", &wrapper));
  auto *only = cast<CallInst>(build.Insert(call.clone()));
  only->setDebugLoc({});
  for (Argument &each : wrapper.args()) only->setArgOperand(each.getArgNo(), &each);
  build.CreateRet(only);
  return wrapper;
}

} // namespace

void share_math(Function &kernel, unsigned most_copies) {
  SmallVector<CallInst *> calls;
  for (Function *each : kernel::with_subroutines(kernel))
    for (CallInst *call : instructions_of<CallInst>(*each))
      if (can_be_shared(*call)) calls.push_back(call);
  if (calls.size() <= most_copies) return;

  std::map<std::tuple<Function *, bool, MDNode *>, Function *> wrappers;
  for (CallInst *call : calls) {
    Function *&wrapper = wrappers[{call->getCalledFunction(), call->hasApproxFunc(),
                                   call->getMetadata(LLVMContext::MD_fpmath)}];
    if (!wrapper) wrapper = &wrap(*call);
    wrapper->front().front().andIRFlags(call);
    replace(*call, IRBuilder<>(call).CreateCall(wrapper, SmallVector<Value *>(call->args())));
  }
}

} // namespace sheaf::targets
