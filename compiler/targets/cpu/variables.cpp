// Extraction turns variables into values, which a debugger can see only while a register holds
// them.
#include "compiler/targets/cpu/steps.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace sheaf::targets::cpu {
namespace {

using records = SmallVector<DbgVariableRecord *, 4>;

/// Whether one place in memory can stand for all the records.
bool are_alike(const records &all) {
  const DbgVariableRecord &first = *all.front();
  return all_of(all, [&](const DbgVariableRecord *each) {
    return each->isDbgValue() && !each->isKillLocation() && !each->hasArgList() &&
           each->getExpression() == first.getExpression() &&
           each->getValue()->getType() == first.getValue()->getType();
  });
}

/// Memory that is reached through a pointer, and not a variable of its own, has a `declare`.
void describe_by_value(DbgVariableRecord &record) {
  if (!record.isDbgDeclare() || isa_and_nonnull<AllocaInst>(record.getAddress())) return;
  record.Type = DbgVariableRecord::LocationType::Value;
  record.setExpression(DIExpression::append(record.getExpression(), dwarf::DW_OP_deref));
}

/// The same variable, now that its operand has to be read from memory first.
DIExpression *from_memory(const DIExpression &of_value) {
  SmallVector<std::uint64_t> steps(of_value.getElements());
  const std::size_t end = steps.size() - (of_value.isFragment() ? 3 : 0);
  if (end == 0) return DIExpression::get(of_value.getContext(), steps);
  // A declaration gives an address, so its last read is implied.
  if (!of_value.isImplicit() && steps[end - 1] == dwarf::DW_OP_deref)
    steps.erase(steps.begin() + static_cast<std::ptrdiff_t>(end) - 1);
  steps.insert(steps.begin(), dwarf::DW_OP_deref);
  return DIExpression::get(of_value.getContext(), steps);
}

void declare(AllocaInst &place, const DbgVariableRecord &like, DIExpression *how) {
  place.getParent()->insertDbgRecordAfter(
      DbgVariableRecord::createDVRDeclare(&place, like.getVariable(), how, like.getDebugLoc()),
      &place);
}

void store_values(Function &kernel, const records &all) {
  DbgVariableRecord &first = *all.front();
  IRBuilder<> b(&kernel.getEntryBlock(), kernel.getEntryBlock().begin());
  b.SetCurrentDebugLocation({});
  Type *type = first.getValue()->getType();
  AllocaInst *place = b.CreateAlloca(type->isIntegerTy(1) ? b.getInt8Ty() : type);
  declare(*place, first, from_memory(*first.getExpression()));

  for (DbgVariableRecord *each : all) {
    b.SetInsertPoint(each->getMarker()->MarkedInstr);
    b.SetCurrentDebugLocation({});
    b.CreateStore(b.CreateZExt(each->getValue(), place->getAllocatedType()), place, true);
    each->eraseFromParent();
  }
}

/// Whether each record gives some whole bytes of the variable unchanged.
bool are_plain_parts(const records &all) {
  return all_of(all, [](const DbgVariableRecord *each) {
    const DIExpression &how = *each->getExpression();
    return each->isDbgValue() && !each->hasArgList() && how.isFragment() &&
           how.getNumElements() == 3 && how.getFragmentInfo()->OffsetInBits % 8 == 0 &&
           each->getVariable()->getSizeInBits();
  });
}

/// Gathers the parts in one place: gdb 13 crashes on a member of a variable that lies in several
/// places.
void store_parts(Function &kernel, const records &all) {
  const DbgVariableRecord &first = *all.front();
  IRBuilder<> b(&kernel.getEntryBlock(), kernel.getEntryBlock().begin());
  b.SetCurrentDebugLocation({});
  const std::uint64_t bytes = divideCeil(first.getVariable()->getSizeInBits().value_or(0), 8);
  AllocaInst *place = b.CreateAlloca(ArrayType::get(b.getInt8Ty(), bytes));
  declare(*place, first, DIExpression::get(kernel.getContext(), {}));

  for (DbgVariableRecord *each : all) {
    b.SetInsertPoint(each->getMarker()->MarkedInstr);
    b.SetCurrentDebugLocation({});
    const std::uint64_t offset = each->getFragmentOrEntireVariable().OffsetInBits / 8;
    if (!each->isKillLocation())
      b.CreateAlignedStore(each->getValue(), b.CreateConstGEP1_64(b.getInt8Ty(), place, offset),
                           Align(1), true);
    each->eraseFromParent();
  }
}

void store_each_part(Function &kernel, const records &of_variable) {
  MapVector<DebugVariable, records> parts;
  for (DbgVariableRecord *each : of_variable) parts[DebugVariable(each)].push_back(each);
  for (const auto &[part, all] : parts)
    if (are_alike(all))
      store_values(kernel, all);
    else
      for (DbgVariableRecord *each : all) each->setKillLocation();
}

} // namespace

void keep_variables_in_memory(Function &kernel) {
  MapVector<DebugVariableAggregate, records> found;
  for (Instruction &instruction : instructions(kernel))
    for (DbgVariableRecord &record : filterDbgVars(instruction.getDbgRecordRange())) {
      describe_by_value(record);
      if (!record.isDbgDeclare()) found[DebugVariableAggregate(&record)].push_back(&record);
    }
  for (const auto &[variable, all] : found)
    are_plain_parts(all) ? store_parts(kernel, all) : store_each_part(kernel, all);
}

} // namespace sheaf::targets::cpu
