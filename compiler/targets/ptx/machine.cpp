#include "compiler/targets/ptx/machine.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Module.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>

#include <mutex>

using namespace llvm;

namespace sheaf::targets::ptx {
namespace {

struct architecture_row {
  unsigned architecture;
  /// The oldest PTX that can name the architecture, since a driver refuses PTX newer than itself.
  unsigned ptx_version;
};

constexpr architecture_row architectures[] = {
    {70, 70}, {72, 70},  {75, 70},  {80, 70},  {86, 71},  {87, 74},  {88, 90}, {89, 78},
    {90, 78}, {100, 86}, {101, 86}, {103, 88}, {110, 90}, {120, 87}, {121, 88}};

void initialise_back_end() {
  LLVMInitializeNVPTXTargetInfo();
  LLVMInitializeNVPTXTarget();
  LLVMInitializeNVPTXTargetMC();
  LLVMInitializeNVPTXAsmPrinter();
  // 32-bit addresses for shared and private memory, as nvcc has. LLVM offers no other switch.
  if (cl::Option *option = cl::getRegisteredOptions().lookup("nvptx-short-ptr"))
    option->addOccurrence(0, option->ArgStr, "true");
}

/// Anything more than `.loc` directives makes ptxas stop optimising.
void keep_only_line_directives(Module &module) {
  stripNonLineTableDebugInfo(module);
  DebugInfoFinder found;
  found.processModule(module);
  // A loop may be all that still names a function of the library.
  for (const Function &function : module)
    for (const BasicBlock &block : function)
      if (const MDNode *loop = block.getTerminator()->getMetadata(LLVMContext::MD_loop))
        for (const MDOperand &part : loop->operands())
          if (const auto *place = dyn_cast_or_null<DILocation>(part))
            found.processLocation(module, place);
  if (found.compile_unit_count() == 0) return;
  const DICompileUnit *old = *found.compile_units().begin();
  if (NamedMDNode *units = module.getNamedMetadata("llvm.dbg.cu")) units->clearOperands();
  DIBuilder builder(module);
  DICompileUnit *unit =
      builder.createCompileUnit(old->getSourceLanguage(), old->getFile(), old->getProducer(), true,
                                "", 0, "", DICompileUnit::DebugDirectivesOnly);
  for (DISubprogram *function : found.subprograms())
    if (function->getUnit()) function->replaceUnit(unit);
  builder.finalize();
}

} // namespace

Expected<std::unique_ptr<TargetMachine>> make_machine(unsigned architecture, unsigned least_isa) {
  const auto *row =
      find_if(architectures, [&](const auto &row) { return row.architecture == architecture; });
  if (row == std::end(architectures)) {
    const auto name = [](const auto &row) { return "sm_" + utostr(row.architecture); };
    return createStringError("sm_" + utostr(architecture) +
                             " is not a supported NVIDIA architecture; choose from " +
                             join(map_range(architectures, name), ", "));
  }

  static std::once_flag once;
  std::call_once(once, initialise_back_end);
  const Triple triple("nvptx64-nvidia-cuda");
  std::string why;
  const Target *target = TargetRegistry::lookupTarget(triple, why);
  if (!target) return createStringError(why);
  return std::unique_ptr<TargetMachine>(target->createTargetMachine(
      triple, "sm_" + utostr(architecture), "+ptx" + utostr(std::max(row->ptx_version, least_isa)),
      TargetOptions(), std::nullopt, std::nullopt, CodeGenOptLevel::Aggressive));
}

void retarget(Module &module, const TargetMachine &target, bool line_tables) {
  module.setTargetTriple(target.getTargetTriple());
  module.setDataLayout(target.createDataLayout());
  if (line_tables)
    keep_only_line_directives(module);
  else
    StripDebugInfo(module);
}

} // namespace sheaf::targets::ptx
