#include "compiler/extract/variables.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace sheaf::extract {
namespace {

constexpr StringLiteral list_name = "sheaf.variables";

bool belongs_to_a_library(const DIScope *scope) {
  StringRef outermost;
  for (; scope; scope = scope->getScope())
    if (isa<DINamespace>(scope)) outermost = scope->getName();
  return is_contained({"sycl", "syclcompat", "sheaf", "std", "__gnu_cxx"}, outermost);
}

/// The gdb script learns a range kernel's work-item from this variable. In a reduction, only that
/// tells it, since the runtime sees another shape of launch.
bool is_item_of_range_kernel(const DILocalVariable &variable) {
  return variable.getName() == "own" &&
         variable.getScope()->getSubprogram()->getName().starts_with("call_with_item<");
}

} // namespace

DIType *stand_in_type(Module &host, const DILocalVariable &variable) {
  const std::optional<std::uint64_t> bits = variable.getSizeInBits();
  if (!bits || (belongs_to_a_library(variable.getScope()) && !is_item_of_range_kernel(variable)))
    return nullptr;
  NamedMDNode &list = *host.getOrInsertNamedMetadata(list_name);
  list.addOperand(variable.getType());
  return DIBasicType::get(host.getContext(), dwarf::DW_TAG_base_type,
                          utostr(list.getNumOperands() - 1), *bits, 0, dwarf::DW_ATE_unsigned,
                          DINode::FlagZero);
}

DILocalVariable *copy_of(const DILocalVariable &variable, DILocalScope *scope, DIType *type) {
  return DILocalVariable::get(variable.getContext(), scope, variable.getName(), variable.getFile(),
                              variable.getLine(), type, variable.getArg(), variable.getFlags(), 0,
                              nullptr);
}

void restore_variable_types(Function &function, const Module &host) {
  const NamedMDNode *list = host.getNamedMetadata(list_name);
  for (Instruction &instruction : instructions(function))
    for (DbgVariableRecord &record : filterDbgVars(instruction.getDbgRecordRange())) {
      const DILocalVariable &variable = *record.getVariable();
      unsigned place = 0;
      if (!to_integer(variable.getType()->getName(), place, 10)) continue;
      record.setVariable(
          copy_of(variable, variable.getScope(), cast<DIType>(list->getOperand(place))));
    }
}

void drop_stand_in_list(Module &host) {
  if (NamedMDNode *list = host.getNamedMetadata(list_name)) list->eraseFromParent();
}

} // namespace sheaf::extract
