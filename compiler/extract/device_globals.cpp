#include "compiler/extract/device_globals.hpp"

#include "compiler/extract/identity.hpp"
#include "compiler/extract/names.hpp"
#include "compiler/kernel/builtins.hpp"
#include "compiler/kernel/kernel.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

using namespace llvm;

namespace sheaf::extract {
namespace {

constexpr StringLiteral places_metadata = "sheaf.globals";

/// Null unless the host module defines the variable and the variable is mutable.
GlobalVariable *original_of(const GlobalVariable &copy, Module &host) {
  GlobalVariable *original = copy.isConstant() ? nullptr : host.getNamedGlobal(copy.getName());
  return original && !original->isDeclarationForLinker() ? original : nullptr;
}

std::uint64_t size_of(const GlobalVariable &variable) {
  return variable.getDataLayout().getTypeAllocSize(variable.getValueType());
}

/// Also removes the calls of `marker`. The verifier refuses a variable that only has a
/// `device_global` inside it.
SetVector<GlobalVariable *> find_variables(Function &entry, const Function &marker) {
  SetVector<GlobalVariable *> found;
  for (Instruction &instruction : make_early_inc_range(instructions(entry))) {
    auto *call = dyn_cast<CallInst>(&instruction);
    if (!call || call->getCalledOperand() != &marker) continue;
    SmallVector<const Value *> origins;
    getUnderlyingObjects(call->getArgOperand(0), origins, nullptr, 0);
    for (const Value *origin : origins)
      if (const auto *variable = dyn_cast<GlobalVariable>(origin);
          variable && !variable->isThreadLocal() && variable->getValueType()->isStructTy() &&
          size_of(*variable) == kernel::constant_argument(*call, 1))
        found.insert(const_cast<GlobalVariable *>(variable));
    call->replaceAllUsesWith(call->getArgOperand(0));
    call->eraseFromParent();
  }
  return found;
}

} // namespace

void share_variables(const Module &part, const Module &device, Module &host) {
  if (!device.getFunction(device_global_name)) return;
  for (const GlobalVariable &copy : part.globals()) {
    const GlobalVariable *original =
        copy.isConstant() ? nullptr : device.getNamedGlobal(copy.getName());
    if (!original || original->isDeclarationForLinker() || original->isThreadLocal()) continue;
    if (const GlobalVariable *known = original_of(copy, host)) {
      if (size_of(*known) != size_of(*original))
        host.getContext().emitError("the variable '" + full_name(copy.getName()) + "' has " +
                                    Twine(size_of(*known)) + " bytes on the host, and " +
                                    Twine(size_of(*original)) + " on devices");
    } else if (!original->getInitializer()->needsRelocation()) {
      auto *own =
          cast<GlobalVariable>(host.getOrInsertGlobal(copy.getName(), original->getValueType()));
      own->replaceInitializer(const_cast<Constant *>(original->getInitializer()));
      own->setLinkage(original->getLinkage());
      own->copyAttributesFrom(original);
      if (original->hasComdat()) own->setComdat(host.getOrInsertComdat(own->getName()));
    }
  }
}

void retain_variables(const Module &part, Module &host) {
  for (const GlobalVariable &copy : part.globals())
    if (GlobalVariable *original = original_of(copy, host)) appendToCompilerUsed(host, original);
}

void export_variables(Module &part, Module &host, identifier &identify) {
  retain_variables(part, host);
  for (GlobalVariable &copy : part.globals()) {
    GlobalVariable *original = original_of(copy, host);
    if (!original || !original->hasLocalLinkage() || original->isThreadLocal()) continue;
    copy.setName(original->getName() + "." + utohexstr(identify(*original).file));
    if (!host.getNamedAlias(copy.getName()))
      GlobalAlias::create(GlobalValue::ExternalLinkage, copy.getName(), original)
          ->setVisibility(GlobalValue::HiddenVisibility);
  }
}

void place_device_globals(Function &entry) {
  Module &module = *entry.getParent();
  const Function *marker = module.getFunction(device_global_name);
  if (!marker) return;

  kernel::properties facts = kernel::read_properties(entry);
  IRBuilder<> builder(entry.getContext());
  const auto number = [&](std::uint64_t value) {
    return ValueAsMetadata::get(builder.getInt64(value));
  };
  for (GlobalVariable *variable : find_variables(entry, *marker)) {
    const std::uint64_t offset = alignTo(facts.closure_size, alignof(void *));
    facts.closure_size = offset + sizeof(void *);
    facts.closure_alignment = std::max<unsigned>(facts.closure_alignment, alignof(void *));

    builder.SetInsertPointPastAllocas(&entry);
    Value *address =
        builder.CreateLoad(builder.getPtrTy(),
                           builder.CreateInBoundsPtrAdd(entry.getArg(0), builder.getInt64(offset)));
    variable->replaceUsesWithIf(address,
                                [](const Use &use) { return isa<Instruction>(use.getUser()); });
    module.getOrInsertNamedMetadata(places_metadata)
        ->addOperand(
            MDNode::get(entry.getContext(),
                        {MDString::get(entry.getContext(), variable->getName()), number(offset),
                         number(size_of(*variable)),
                         number(variable->getPointerAlignment(module.getDataLayout()).value())}));
  }
  kernel::write_properties(entry, facts);
}

std::vector<device_global> take_device_globals(Module &kernel) {
  std::vector<device_global> globals;
  NamedMDNode *places = kernel.getNamedMetadata(places_metadata);
  if (!places) return globals;
  for (const MDNode *place : places->operands()) {
    const auto number = [&](unsigned index) {
      return mdconst::extract<ConstantInt>(place->getOperand(index))->getZExtValue();
    };
    globals.push_back(
        {cast<MDString>(place->getOperand(0))->getString().str(), number(1), number(2), number(3)});
  }
  places->eraseFromParent();
  return globals;
}

} // namespace sheaf::extract
