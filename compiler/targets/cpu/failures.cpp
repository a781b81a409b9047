#include "compiler/targets/common/rewriting.hpp"
#include "compiler/targets/cpu/steps.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace sheaf::targets::cpu {

void flush_before_failures(Function &entry) {
  Module &module = *entry.getParent();
  for (CallInst *call : instructions_of<CallInst>(entry)) {
    if (call->getCalledOperand()->getName() != "__assert_fail" &&
        call->getIntrinsicID() != Intrinsic::trap)
      continue;
    IRBuilder<> build(call);
    Type *file = build.getPtrTy();
    build.CreateCall(module.getOrInsertFunction("fflush", build.getInt32Ty(), file),
                     build.CreateLoad(file, module.getOrInsertGlobal("stdout", file)));
  }
}

} // namespace sheaf::targets::cpu
