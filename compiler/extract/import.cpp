#include "compiler/extract/import.hpp"

#include "compiler/extract/group_statics.hpp"
#include "compiler/extract/variables.hpp"
#include "compiler/kernel/builtins.hpp"
#include "compiler/kernel/kernel.hpp"
#include "compiler/kernel/verify.hpp"

#include <sheaf/abi/annotations.hpp>

#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace sheaf::extract {
namespace {

constexpr unsigned portable_metadata[] = {
    LLVMContext::MD_tbaa,    LLVMContext::MD_tbaa_struct, LLVMContext::MD_alias_scope,
    LLVMContext::MD_noalias, LLVMContext::MD_loop,        LLVMContext::MD_access_group,
    LLVMContext::MD_range,   LLVMContext::MD_fpmath,      LLVMContext::MD_nontemporal};

/// Parameter attributes stay, since they are part of the calling convention.
AttributeList without_host_attributes(LLVMContext &context, AttributeList attributes) {
  AttrBuilder kept(context);
  for (const Attribute attribute : attributes.getFnAttrs())
    if (attribute.isStringAttribute() ? attribute.getKindAsString().starts_with("sheaf-")
                                      : attribute.hasAttribute(Attribute::NoReturn))
      kept.addAttribute(attribute);
  return attributes.removeFnAttributes(context).addFnAttributes(context, kept);
}

bool is_virtual_table(StringRef symbol) {
  return symbol.starts_with("_ZTV") || symbol.starts_with("_ZTC");
}

bool is_type_information(StringRef symbol) { return symbol.starts_with("_ZTI"); }

/// The offsets of virtual bases stay.
Constant *without_host_code(Constant &table, Module &destination) {
  if (isa<GlobalValue>(table))
    return cast<Constant>(
        destination.getOrInsertFunction(virtual_slot_name, Type::getVoidTy(table.getContext()))
            .getCallee());
  if (!isa<ConstantAggregate>(table)) return &table;
  SmallVector<Constant *> parts;
  for (Value *part : table.operands())
    parts.push_back(without_host_code(*cast<Constant>(part), destination));
  if (auto *array = dyn_cast<ArrayType>(table.getType())) return ConstantArray::get(array, parts);
  return ConstantStruct::get(cast<StructType>(table.getType()), parts);
}

/// The C library's name for a function that MinGW's headers define, or empty. They make `printf` a
/// function of C++, and compute `expf` and its kin in `double`, which not every device has.
StringRef hidden_c_function(const Function &source) {
  if (source.getName() == "_Z6printfPKcz" || source.getName() == "_ZL6printfPKcz") return "printf";
  const bool is_from_header =
      source.getParent()->getTargetTriple().isOSWindows() && source.hasLinkOnceLinkage();
  return is_from_header && kernel::is_math_function(source) ? source.getName() : "";
}

bool can_be_copied(const Function &function) {
  return none_of(function, [](const BasicBlock &block) { return block.hasAddressTaken(); });
}

} // namespace

importer::importer(Module &destination, const Module &model, definition_finder find,
                   variable_typer type_of, copy_editor edit)
    : destination(destination), find(std::move(find)), type_of(std::move(type_of)),
      edit(std::move(edit)) {
  destination.setDataLayout(model.getDataLayout());
  destination.setTargetTriple(model.getTargetTriple());
  destination.addModuleFlag(Module::Warning, "Debug Info Version", DEBUG_METADATA_VERSION);

  DIBuilder builder(destination);
  const bool emits = kernel::emits_debug_info(model);
  DIFile *file =
      emits ? model.debug_compile_units_begin()->getFile() : builder.createFile("<kernel>", "");
  unit = builder.createCompileUnit(dwarf::DW_LANG_C_plus_plus_14, file, "Sheaf", true, "", 0, "",
                                   emits ? DICompileUnit::LineTablesOnly : DICompileUnit::NoDebug);
  builder.finalize();
}

Function &importer::declare(Function &source) { return *cast<Function>(map(source)); }

Constant *importer::map(Constant &source) {
  return MapValue(&source, values, RF_NoModuleLevelChanges, nullptr, this);
}

Value *importer::materialize(Value *source) {
  if (auto *function = dyn_cast<Function>(source)) return import_function(*function);
  if (auto *variable = dyn_cast<GlobalVariable>(source)) return import_variable(*variable);
  if (auto *alias = dyn_cast<GlobalAlias>(source)) return map(*alias->getAliasee());
  if (auto *chosen_at_load = dyn_cast<GlobalIFunc>(source))
    return Function::Create(cast<FunctionType>(chosen_at_load->getValueType()),
                            Function::ExternalLinkage, source->getName(), destination);
  if (isa<BlockAddress>(source)) return PoisonValue::get(source->getType());
  return nullptr;
}

Function *importer::import_function(Function &source) {
  if (const StringRef name = hidden_c_function(source); !name.empty())
    return cast<Function>(
        destination.getOrInsertFunction(name, source.getFunctionType()).getCallee());
  if (source.isDeclaration()) {
    if (const auto which = kernel::builtin_declared_by(source)) {
      Function *builtin = kernel::declare(destination, *which);
      // Until the sites are numbered, two allocations of one size must not be merged.
      if (which == kernel::builtin::group_memory) {
        builtin->removeFnAttr(Attribute::Speculatable);
        builtin->setMemoryEffects(MemoryEffects::inaccessibleMemOnly());
        builtin->setConvergent();
      }
      return builtin;
    }
    if (Function *known = destination.getFunction(source.getName())) return known;
    if (Function *definition = find && !source.isIntrinsic() ? find(source) : nullptr)
      return &declare(*definition);
  }

  const StringRef prefix = source.isDeclaration() ? "" : defined_prefix;
  Function *copy = Function::Create(source.getFunctionType(), Function::ExternalLinkage,
                                    prefix + source.getName(), destination);
  if (source.isIntrinsic()) return copy;
  copy->setAttributes(without_host_attributes(source.getContext(), source.getAttributes()));
  copy->setCallingConv(source.getCallingConv());
  copy->setDoesNotThrow();
  // Until it has been inlined, any function may hide a barrier.
  copy->setConvergent();
  if (!source.isDeclaration()) {
    if (Error error = source.materialize())
      source.getContext().emitError("cannot read the device library: " +
                                    toString(std::move(error)));
    copy->removeFnAttr(external_attribute);
    if (can_be_copied(source)) bodies_to_copy[copy] = &source;
  }
  return copy;
}

GlobalVariable *importer::import_variable(GlobalVariable &source) {
  const bool is_constant = source.isConstant() || source.hasAttribute(abi::constant_annotation);
  // At the device link, several files may name one variable.
  if (GlobalVariable *known = destination.getNamedGlobal(source.getName());
      known && !known->isConstant() && !is_constant)
    return known;
  auto *copy = new GlobalVariable(destination, source.getValueType(), is_constant,
                                  GlobalValue::ExternalLinkage, nullptr, source.getName(), nullptr,
                                  source.getThreadLocalMode(), source.getAddressSpace());
  copy->setAlignment(source.getAlign());
  // A constant's initialiser may mention the constant itself.
  values[&source] = copy;
  if (is_constant && source.hasDefinitiveInitializer() && !source.isThreadLocal() &&
      !is_type_information(source.getName())) {
    Constant &value = *source.getInitializer();
    copy->setInitializer(is_virtual_table(source.getName()) ? without_host_code(value, destination)
                                                            : map(value));
    copy->setLinkage(GlobalValue::PrivateLinkage);
    copy->setUnnamedAddr(source.getUnnamedAddr());
  }
  return copy;
}

DISubprogram *importer::import_subprogram(const DISubprogram *source, StringRef symbol) {
  if (DISubprogram *known = subprograms.lookup(source)) return known;
  LLVMContext &context = destination.getContext();
  auto *type = DISubroutineType::get(context, DINode::FlagZero, 0, MDNode::get(context, {}));
  DIFile *file = source ? source->getFile() : unit->getFile();
  const unsigned line = source ? source->getLine() : 0;
  const StringRef name = source && !source->getName().empty() ? source->getName() : symbol;
  auto *copy = DISubprogram::getDistinct(
      context, file, name, symbol, file, line, type, line, nullptr, 0, 0, DINode::FlagZero,
      DISubprogram::SPFlagDefinition | DISubprogram::SPFlagOptimized, unit);
  if (source) subprograms[source] = copy;
  return copy;
}

/// Lexical blocks are copied only if variables are.
DILocalScope *importer::import_scope(const DILocalScope *source) {
  const auto *block = dyn_cast<DILexicalBlock>(source->getNonLexicalBlockFileScope());
  if (!block || !type_of) {
    const DISubprogram *owner = source->getSubprogram();
    return import_subprogram(owner, owner->getLinkageName());
  }
  if (DILexicalBlock *known = blocks.lookup(block)) return known;
  DILocalScope *outer = import_scope(block->getScope());
  return blocks[block] =
             DILexicalBlock::getDistinct(destination.getContext(), outer, block->getFile(),
                                         block->getLine(), block->getColumn());
}

void importer::import_variables(Instruction &source, Instruction &copy) {
  for (const DbgVariableRecord &record : filterDbgVars(source.getDbgRecordRange())) {
    const DILocalVariable &variable = *record.getVariable();
    DIType *type = type_of(variable);
    if (!type) continue;
    DbgVariableRecord *imported = record.clone();
    imported->setVariable(copy_of(variable, import_scope(variable.getScope()), type));
    imported->setDebugLoc(import_location(record.getDebugLoc()));
    for (unsigned at = 0; at < record.getNumVariableLocationOps(); ++at) {
      Value *operand = record.getVariableLocationOp(at);
      if (!operand) continue;
      Value *mapped =
          isa<ConstantData>(operand) ? operand : static_cast<Value *>(values.lookup(operand));
      imported->replaceVariableLocationOp(at,
                                          mapped ? mapped : PoisonValue::get(operand->getType()));
    }
    copy.getParent()->insertDbgRecordBefore(imported, copy.getIterator());
  }
}

DILocation *importer::import_location(const DILocation *source) {
  if (!source) return nullptr;
  if (DILocation *known = locations.lookup(source)) return known;

  LLVMContext &context = destination.getContext();
  DILocalScope *scope = import_scope(source->getScope());
  if (source->getFile() != scope->getFile())
    scope = DILexicalBlockFile::get(context, scope, source->getFile(), 0);
  DILocation *caller = import_location(source->getInlinedAt());
  const unsigned line = source->getLine(), column = source->getColumn();
  return locations[source] = source->isDistinct()
                                 ? DILocation::getDistinct(context, line, column, scope, caller)
                                 : DILocation::get(context, line, column, scope, caller);
}

bool importer::define(Function &copy) {
  Function *source = bodies_to_copy.lookup(&copy);
  if (!source) return false;
  bodies_to_copy.erase(&copy);

  // Even a `nodebug` function gets a subprogram, or the call chains through it would break.
  LLVMContext &context = destination.getContext();
  const DISubprogram *original = source->getSubprogram();
  const bool has_symbol = original && !original->getLinkageName().empty();
  copy.setSubprogram(
      import_subprogram(original, has_symbol ? original->getLinkageName() : source->getName()));
  DILocation *nowhere = DILocation::get(context, 0, 0, copy.getSubprogram());

  for (auto [from, to] : zip(source->args(), copy.args())) values[&from] = &to;
  for (BasicBlock &block : *source) {
    BasicBlock *new_block = BasicBlock::Create(context, "", &copy);
    values[&block] = new_block;
    for (Instruction &instruction : block) {
      Instruction *clone = instruction.clone();
      clone->insertInto(new_block, new_block->end());
      values[&instruction] = clone;
      clone->dropUnknownNonDebugMetadata(portable_metadata);
      clone->setMetadata(LLVMContext::MD_DIAssignID, nullptr);
      clone->setDebugLoc(import_location(instruction.getDebugLoc()));
      updateLoopMetadataDebugLocations(*clone, [&](Metadata *operand) -> Metadata * {
        auto *location = dyn_cast_or_null<DILocation>(operand);
        return location ? import_location(location) : operand;
      });
      if (auto *call = dyn_cast<CallBase>(clone)) {
        call->setAttributes(without_host_attributes(context, call->getAttributes()));
        if (call->isIndirectCall()) call->setConvergent();
        if (!call->getDebugLoc()) call->setDebugLoc(nowhere);
      }
    }
  }

  ValueMapper mapper(values, RF_NoModuleLevelChanges, nullptr, this);
  for (BasicBlock &block : copy)
    for (Instruction &instruction : block) mapper.remapInstruction(instruction);
  if (type_of)
    for (auto [from, to] : zip_equal(instructions(*source), instructions(copy)))
      import_variables(from, to);
  // Entries left in the map would follow every later change to the copy, which costs time.
  for (BasicBlock &block : *source) {
    values.erase(&block);
    for (Instruction &instruction : block) values.erase(&instruction);
  }
  hoist_group_statics(copy, *source);
  if (edit) edit(copy);
  return true;
}

} // namespace sheaf::extract
