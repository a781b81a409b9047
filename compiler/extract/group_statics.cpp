#include "compiler/extract/group_statics.hpp"

#include "compiler/extract/hierarchy.hpp"

#include <sheaf/abi/group_static.hpp>

#include <llvm/ADT/StringExtras.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/ReplaceConstant.h>
#include <llvm/Support/MD5.h>

using namespace llvm;

namespace sheaf::extract {
namespace {

bool is_group_static(const Type *type) {
  if (const auto *array = dyn_cast<ArrayType>(type))
    return array->getNumElements() != 0 && is_group_static(array->getElementType());
  const auto *record = dyn_cast<StructType>(type);
  if (!record) return false;
  // A number after the name tells the specialisations apart.
  if (record->hasName() && record->getName().rtrim(".0123456789") == abi::group_static_type_name)
    return true;
  return record->getNumElements() == 1 && is_group_static(record->getElementType(0));
}

/// The device link merges variables by name, which is right only if it merges their functions.
std::string name_for(const Function &owner, unsigned number) {
  std::string name = (owner.getName() + ".group_static." + Twine(number)).str();
  if (owner.hasLocalLinkage())
    name += "." + utohexstr(MD5Hash(owner.getParent()->getSourceFileName()));
  return name;
}

/// Where the instruction writes, if clang emits such for braces or for -ftrivial-auto-var-init.
const Value *initialised_by(const Instruction &copy, const Instruction &source) {
  if (const auto *fill = dyn_cast<MemIntrinsic>(&copy)) return fill->getRawDest();
  const auto *store = dyn_cast<StoreInst>(&copy);
  return store && source.hasMetadata(LLVMContext::MD_annotation) ? store->getPointerOperand()
                                                                 : nullptr;
}

/// Each work-item would wipe what the others have stored. The program's own writes stay, since they
/// get their address from a member function.
void drop_initialisation(ArrayRef<AllocaInst *> variables, Function &copy, const Function &source) {
  SmallVector<Instruction *> unwanted;
  for (auto [own, original] : zip_equal(instructions(copy), instructions(source))) {
    const Value *place =
        own.isLifetimeStartOrEnd() ? own.getOperand(0) : initialised_by(own, original);
    if (!place) continue;
    SmallVector<const Value *> objects;
    getUnderlyingObjects(place, objects);
    if (objects.size() == 1 && is_contained(variables, objects.front())) unwanted.push_back(&own);
  }
  for (Instruction *instruction : unwanted) instruction->eraseFromParent();
}

} // namespace

void hoist_group_statics(Function &copy, const Function &source) {
  SmallVector<AllocaInst *> variables;
  for (Instruction &instruction : copy.getEntryBlock())
    if (auto *variable = dyn_cast<AllocaInst>(&instruction);
        variable && !variable->isArrayAllocation() && is_group_static(variable->getAllocatedType()))
      variables.push_back(variable);
  if (variables.empty()) return;

  drop_initialisation(variables, copy, source);
  for (const auto [number, variable] : enumerate(variables)) {
    GlobalVariable *global =
        copy.getParent()->getOrInsertGlobal(name_for(source, number), variable->getAllocatedType());
    global->setAlignment(variable->getAlign());
    variable->replaceAllUsesWith(global);
    variable->eraseFromParent();
  }
}

void place_group_statics(Function &entry) {
  const DataLayout &layout = entry.getDataLayout();
  for (GlobalVariable &variable : entry.getParent()->globals()) {
    if (variable.isThreadLocal() || !is_group_static(variable.getValueType())) continue;
    convertUsersOfConstantsToInstructions(&variable, &entry);
    const auto user = find_if(variable.users(), IsaPred<Instruction>);
    if (user == variable.user_end()) continue;

    auto *memory = cast<Instruction>(
        hierarchy::allocate_group_memory(entry, layout.getTypeAllocSize(variable.getValueType()),
                                         variable.getPointerAlignment(layout)));
    // An error about local memory then points at a use.
    memory->setDebugLoc(cast<Instruction>(*user)->getDebugLoc());
    variable.replaceUsesWithIf(memory,
                               [](const Use &use) { return isa<Instruction>(use.getUser()); });
  }
}

} // namespace sheaf::extract
