#include "compiler/kernel/kernel.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/InstrTypes.h>
#include <llvm/IR/Intrinsics.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace sheaf::kernel {
namespace {

constexpr StringLiteral architecture_flag = "sheaf.architecture";
constexpr StringLiteral kind_names[] = {"single_task", "range", "nd_range"};

void read_numbers(const Function &entry, StringRef key, ArrayRef<unsigned *> fields) {
  StringRef rest = entry.getFnAttribute(key).getValueAsString();
  for (unsigned *field : fields) {
    const auto [number, tail] = rest.split(',');
    to_integer(number, *field, 10);
    rest = tail;
  }
}

void write_numbers(Function &entry, StringRef key, ArrayRef<unsigned> numbers) {
  entry.addFnAttr(key, join(map_range(numbers, [](unsigned n) { return utostr(n); }), ","));
}

} // namespace

Function &entry_of(const Module &kernel) { return *kernel.getFunction(entry_name); }

properties read_properties(const Function &entry) {
  properties facts;
  const auto *kind = find(kind_names, entry.getFnAttribute("sheaf-kind").getValueAsString());
  if (kind != std::end(kind_names)) facts.kind = static_cast<abi::kernel_kind>(kind - kind_names);
  auto &[x, y, z] = facts.required_group_size;
  read_numbers(entry, "sheaf-dimensions", {&facts.dimensions});
  read_numbers(entry, "sheaf-closure", {&facts.closure_size, &facts.closure_alignment});
  read_numbers(entry, "sheaf-group-size", {&x, &y, &z});
  auto &hint = facts.group_size_hint;
  read_numbers(entry, "sheaf-group-size-hint", {&hint[0], &hint[1], &hint[2]});
  read_numbers(entry, "sheaf-sub-group-size", {&facts.required_sub_group_size});
  read_numbers(entry, "sheaf-grf-size", {&facts.grf_size});
  facts.declared_aspects = entry.getFnAttributeAsParsedInteger("sheaf-aspects");
  facts.name = entry.getFnAttribute("sheaf-name").getValueAsString();
  return facts;
}

void write_properties(Function &entry, const properties &facts) {
  entry.addFnAttr("sheaf-kind", kind_names[static_cast<unsigned>(facts.kind)]);
  write_numbers(entry, "sheaf-dimensions", {facts.dimensions});
  write_numbers(entry, "sheaf-closure", {facts.closure_size, facts.closure_alignment});
  write_numbers(entry, "sheaf-group-size", facts.required_group_size);
  if (facts.group_size_hint[0])
    write_numbers(entry, "sheaf-group-size-hint", facts.group_size_hint);
  write_numbers(entry, "sheaf-sub-group-size", {facts.required_sub_group_size});
  if (facts.grf_size) write_numbers(entry, "sheaf-grf-size", {facts.grf_size});
  if (facts.declared_aspects) entry.addFnAttr("sheaf-aspects", utostr(facts.declared_aspects));
  if (!facts.name.empty()) entry.addFnAttr("sheaf-name", facts.name);
}

unsigned architecture_of(const Module &module) {
  const auto *flag =
      mdconst::dyn_extract_or_null<ConstantInt>(module.getModuleFlag(architecture_flag));
  return flag ? flag->getLimitedValue(UINT32_MAX) : 0;
}

void bind_to_architecture(Module &module, unsigned architecture) {
  if (architecture != 0) module.addModuleFlag(Module::Error, architecture_flag, architecture);
}

bool has_inline_ptx(const Function &entry) {
  return architecture_of(*entry.getParent()) != 0 &&
         any_of(instructions(entry), [](const Instruction &instruction) {
           const auto *call = dyn_cast<CallBase>(&instruction);
           return call &&
                  (call->isInlineAsm() || Intrinsic::isTargetIntrinsic(call->getIntrinsicID()));
         });
}

bool emits_debug_info(const Module &module) { return !module.debug_compile_units().empty(); }

} // namespace sheaf::kernel
