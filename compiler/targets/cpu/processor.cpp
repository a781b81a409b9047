#include "compiler/targets/cpu/processor.hpp"

#include "compiler/targets/cpu/permutes.hpp"
#include "compiler/targets/cpu/vector_math.hpp"

#include <llvm/IR/Module.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>

using namespace llvm;

namespace sheaf::targets::cpu {
namespace {

constexpr unsigned first_sve_level = 3;
/// SVE's registers have up to this many times 128 bits.
constexpr unsigned widest_sve_scale = 16;

std::string cpu_name(const processor &cpu) {
  if (cpu.is_arm()) return "generic";
  return cpu.level == 1 ? "x86-64" : "x86-64-v" + std::to_string(cpu.level);
}

StringRef features_of(const processor &cpu) {
  // The same that `abi::host_aarch64_level` asks for.
  if (cpu.is_arm()) return cpu.level >= first_sve_level ? "+neon,+sve,+lse,+fullfp16" : "+neon";
  // Without `fast-gather`, a masked gather becomes a branch for each lane.
  return cpu.runs_vector_code()
             ? "+fast-gather,+fast-variable-crosslane-shuffle,+fast-variable-perlane-shuffle"
             : "+sse2";
}

const Target &target_for(const Triple &host) {
  if (host.isAArch64()) {
    LLVMInitializeAArch64TargetInfo();
    LLVMInitializeAArch64Target();
    LLVMInitializeAArch64TargetMC();
    LLVMInitializeAArch64AsmPrinter();
  } else {
    LLVMInitializeX86TargetInfo();
    LLVMInitializeX86Target();
    LLVMInitializeX86TargetMC();
    LLVMInitializeX86AsmPrinter();
  }
  std::string error;
  const Target *target = TargetRegistry::lookupTarget(host, error);
  if (!target) reportFatalInternalError(Twine(error));
  return *target;
}

} // namespace

bool is_supported_host(const Triple &host) {
  if (host.getArch() == Triple::aarch64)
    return host.isOSLinux() && host.getEnvironment() != Triple::GNUILP32;
  return host.isX86_64() && !host.isX32() &&
         (!host.isOSWindows() || host.isWindowsGNUEnvironment());
}

processor::processor(const Module &kernel, unsigned level)
    : host(is_supported_host(kernel.getTargetTriple()) ? kernel.getTargetTriple()
                                                       : Triple("x86_64-pc-linux-gnu")),
      level(level) {}

unsigned processor::register_bits() const {
  if (is_arm()) return level == 4 ? 256 : 128;
  return level == 4 ? 512 : level == 3 ? 256 : 128;
}

std::string processor::name() const {
  if (!is_arm()) return "x86-64-v" + std::to_string(level);
  return level == 4 ? "SVE of 256 bits" : level == first_sve_level ? "SVE" : "NEON";
}

std::unique_ptr<TargetMachine> processor::make_machine() const {
  return std::unique_ptr<TargetMachine>(
      target_for(host).createTargetMachine(host, cpu_name(*this), "", {}, Reloc::PIC_));
}

void processor::claim(Function &function) const {
  function.addFnAttr("target-cpu", cpu_name(*this));
  function.addFnAttr("tune-cpu", "generic");
  function.addFnAttr("target-features", features_of(*this));
  if (!is_arm()) {
    const std::string bits = std::to_string(register_bits());
    function.addFnAttr("prefer-vector-width", bits);
    function.addFnAttr("min-legal-vector-width", bits);
  } else if (level >= first_sve_level) {
    function.addFnAttr(Attribute::getWithVScaleRangeArgs(function.getContext(),
                                                         register_bits() / 128, widest_sve_scale));
  }
  // LLVM aligns spilled vectors only if it has a frame pointer. A vector that straddles two cache
  // lines cannot be forwarded from its store to its load.
  if (runs_vector_code()) function.addFnAttr("frame-pointer", "all");
}

spmd::target processor::for_vectoriser() const {
  return {
      .register_bits = register_bits(),
      .register_count = is_arm() || level == 4 ? 32U : 16U,
      .has_mask_registers = level == 4,
      // LLVM uses SVE's gathers only for vectors that are wider than NEON's.
      .has_gathers = !is_arm() || level == 4,
      .vector_math = [cpu = *this](const CallInst &call) { return find_vector_math(call, cpu); },
      .permute = [cpu = *this](IRBuilderBase &b, Value *values,
                               Value *lanes) { return permute(b, values, lanes, cpu); }};
}

} // namespace sheaf::targets::cpu
