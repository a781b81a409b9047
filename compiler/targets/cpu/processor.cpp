#include "compiler/targets/cpu/processor.hpp"

#include <llvm/IR/Function.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>

using namespace llvm;

namespace sheaf::targets::cpu {
namespace {

std::string cpu_name(unsigned level) {
  return level == 1 ? "x86-64" : "x86-64-v" + std::to_string(level);
}

unsigned register_bits(unsigned level) { return level == 4 ? 512 : level == 3 ? 256 : 128; }

} // namespace

std::unique_ptr<TargetMachine> make_target_machine(unsigned level) {
  LLVMInitializeX86TargetInfo();
  LLVMInitializeX86Target();
  LLVMInitializeX86TargetMC();
  LLVMInitializeX86AsmPrinter();
  const Triple triple("x86_64-pc-linux-gnu");
  std::string error;
  const Target *target = TargetRegistry::lookupTarget(triple, error);
  if (!target) reportFatalInternalError(Twine(error));
  return std::unique_ptr<TargetMachine>(
      target->createTargetMachine(triple, cpu_name(level), "", {}, Reloc::PIC_));
}

void set_processor(Function &function, unsigned level) {
  const std::string bits = std::to_string(register_bits(level));
  function.addFnAttr("target-cpu", cpu_name(level));
  function.addFnAttr("tune-cpu", "generic");
  // Without `fast-gather`, a masked gather becomes a branch for each lane.
  function.addFnAttr("target-features", level >= first_vector_level
                                            ? "+fast-gather,+fast-variable-crosslane-shuffle,"
                                              "+fast-variable-perlane-shuffle"
                                            : "+sse2");
  function.addFnAttr("prefer-vector-width", bits);
  function.addFnAttr("min-legal-vector-width", bits);
  // LLVM aligns spilled vectors only if it has a frame pointer. A vector that straddles two cache
  // lines cannot be forwarded from its store to its load.
  if (level >= first_vector_level) function.addFnAttr("frame-pointer", "all");
}

spmd::target describe_processor(unsigned level) {
  const unsigned bits = register_bits(level);
  return {bits, level == 4 ? 32U : 16U, level == 4, [bits](const CallInst &call, unsigned lanes) {
            return find_vector_math(call, lanes, bits);
          }};
}

} // namespace sheaf::targets::cpu
