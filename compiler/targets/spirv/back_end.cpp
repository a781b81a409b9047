#include "compiler/targets/spirv/back_end.hpp"

#include <llvm/ADT/DenseSet.h>
#include <llvm/CodeGen/MachineFunction.h>
#include <llvm/CodeGen/MachineModuleInfo.h>
#include <llvm/IR/Module.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>

#include <mutex>

using namespace llvm;

namespace sheaf::targets::spirv {
namespace {

void initialise_back_end() {
  LLVMInitializeSPIRVTargetInfo();
  LLVMInitializeSPIRVTarget();
  LLVMInitializeSPIRVTargetMC();
  LLVMInitializeSPIRVAsmPrinter();
  // LLVM offers no other switch. A module declares only the extensions that it uses.
  if (cl::Option *option = cl::getRegisteredOptions().lookup("spirv-ext"))
    option->addOccurrence(0, option->ArgStr,
                          "+SPV_KHR_no_integer_wrap_decoration,+SPV_INTEL_subgroups,"
                          "+SPV_EXT_shader_atomic_float_add,+SPV_KHR_expect_assume");
}

/// The back end never forgets the ids that it gave to blocks, and looks them up by the address of
/// their function. A function at an earlier function's address would get ids that clash with its
/// own. So an address that comes round again is held for good.
void *fresh_address() {
  static DenseSet<void *> used;
  void *address = nullptr;
  do address = ::operator new(sizeof(MachineFunction));
  while (!used.insert(address).second);
  return address;
}

} // namespace

// The target runs without optimisation, which would suit the code to a machine that is not the
// driver's.
Expected<std::unique_ptr<TargetMachine>> make_machine() {
  static std::once_flag once;
  std::call_once(once, initialise_back_end);
  const Triple triple("spirv64v1.2-unknown-unknown");
  std::string why;
  const Target *target = TargetRegistry::lookupTarget(triple, why);
  if (!target) return createStringError(why);
  return std::unique_ptr<TargetMachine>(target->createTargetMachine(
      triple, "", "", TargetOptions(), std::nullopt, std::nullopt, CodeGenOptLevel::None));
}

std::string emit(Module &module, TargetMachine &target) {
  // The back end keeps a module's state in a global variable.
  static std::mutex one_at_a_time;
  const std::lock_guard lock(one_at_a_time);

  auto functions = std::make_unique<MachineModuleInfoWrapperPass>(&target);
  unsigned number = 0;
  for (Function &function : module) {
    if (function.isDeclaration()) continue;
    const TargetSubtargetInfo &subtarget = *target.getSubtargetImpl(function);
    std::unique_ptr<MachineFunction> code(new (fresh_address()) MachineFunction(
        function, target, subtarget, functions->getMMI().getContext(), number++));
    code->initTargetMachineFunctionInfo(subtarget);
    functions->getMMI().insertFunction(function, std::move(code));
  }
  return targets::emit(module, target, CodeGenFileType::ObjectFile, functions.release());
}

} // namespace sheaf::targets::spirv
