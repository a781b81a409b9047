#include "compiler/targets/common/rewriting.hpp"
#include "compiler/targets/cpu/steps.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace sheaf::targets::cpu {

void flush_before_failures(Function &entry, const processor &cpu) {
  Module &module = *entry.getParent();
  for (CallInst *call : instructions_of<CallInst>(entry)) {
    if (call->getCalledOperand()->getName() != "__assert_fail" &&
        call->getIntrinsicID() != Intrinsic::trap)
      continue;
    IRBuilder<> build(call);
    Type *file = build.getPtrTy();
    Value *output = nullptr;
    if (cpu.host.isOSWindows())
      output =
          build.CreateCall(module.getOrInsertFunction("__acrt_iob_func", file, build.getInt32Ty()),
                           build.getInt32(1));
    else
      output = build.CreateLoad(file, module.getOrInsertGlobal("stdout", file));
    build.CreateCall(module.getOrInsertFunction("fflush", build.getInt32Ty(), file), output);
  }
}

void use_windows_names(Module &image) {
  if (Function *print = image.getFunction("printf")) print->setName("sheaf_printf");
  if (Function *fail = image.getFunction("__assert_fail")) fail->setName("sheaf_assertion_failed");
}

} // namespace sheaf::targets::cpu
