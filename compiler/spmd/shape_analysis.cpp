#include "compiler/spmd/shape_analysis.hpp"

#include "compiler/kernel/builtins.hpp"
#include "compiler/spmd/parameters.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace sheaf::spmd {

shape_analysis::shape_analysis(Function &item, unsigned lanes) : m_lanes(lanes), m_plan(item) {
  // Starts by assuming that every phi keeps its first value's shape. Phis only ever lose facts, and
  // every cycle passes through a phi, so the iteration ends.
  for (bool changed = true; changed;) {
    changed = false;
    for (const BasicBlock *block : m_plan.blocks())
      for (const Instruction &instruction : *block) {
        const derivation found = derive(instruction);
        const auto [known, added] = m_derivations.try_emplace(&instruction, found);
        changed |= added || known->second.result != found.result;
        known->second = found;
      }
    changed |= m_plan.update([&](const Value *value) { return (*this)[value].is_uniform(); });
  }
}

shape shape_analysis::operator[](const Value *value) const {
  if (isa<Instruction>(value)) return m_derivations.lookup(value).result;
  const auto *argument = dyn_cast<Argument>(value);
  if (!argument) return shape::uniform();
  if (parameter::has_role(*argument, parameter::consecutive) ||
      parameter::has_role(*argument, parameter::lane))
    return shape::consecutive();
  if (parameter::has_role(*argument, parameter::varying)) return shape::varying();
  shape given = shape::uniform();
  to_integer(argument->getAttributes().getAttribute(parameter::stride).getValueAsString(),
             given.stride, 10);
  return given;
}

shape shape_analysis::merge(const PHINode &phi) const {
  if (m_plan.is_join(phi.getParent())) return shape::varying();
  std::optional<shape> merged;
  const auto add = [&](const Value *value) {
    if (isa<UndefValue>(value) || (isa<Instruction>(value) && !m_derivations.contains(value)))
      return;
    merged = merged ? meet(*merged, (*this)[value]) : (*this)[value];
  };
  add(&phi);
  for (const Value *incoming : phi.incoming_values()) add(incoming);
  return merged.value_or(shape::uniform());
}

derivation shape_analysis::derive(const Instruction &instruction) const {
  const auto is_uniform = [&](const Value *value) { return (*this)[value].is_uniform(); };
  const auto uniform_if = [](bool condition) {
    return derivation{affine_rule::none, condition ? shape::uniform() : shape::varying()};
  };
  const derivation once{affine_rule::once, shape::uniform()};

  if (const auto *phi = dyn_cast<PHINode>(&instruction)) return {affine_rule::none, merge(*phi)};
  if (instruction.isTerminator()) return {};
  if (const std::optional<kernel::builtin> called = kernel::builtin_called_by(instruction)) {
    switch (*called) {
    case kernel::builtin::shuffle_u32:
    case kernel::builtin::shuffle_u64:
    case kernel::builtin::shuffle_among:
      return uniform_if(is_uniform(instruction.getOperand(0)) ||
                        is_uniform(instruction.getOperand(1)));
    case kernel::builtin::ballot:
    case kernel::builtin::active_lanes:
    case kernel::builtin::sub_group_barrier: return uniform_if(true);
    default: return once;
    }
  }
  // A load from a guarded uniform address has that shape too. After `start[id / 32]`, a loop over
  // the row thus still has consecutive addresses.
  if (const auto *load = dyn_cast<LoadInst>(&instruction);
      load && load->isSimple() && load->getType()->isIntOrPtrTy())
    if (const shape address = (*this)[load->getPointerOperand()];
        address.is_flat() && address.guarded)
      return {affine_rule::none, address};
  // Repeating any of these instructions with the same operands changes nothing.
  if (isa<LoadInst, StoreInst, MemIntrinsic, FenceInst, AllocaInst>(instruction))
    return all_of(instruction.operand_values(), is_uniform) ? once : derivation{};
  if (instruction.mayReadOrWriteMemory()) return {};
  return derive_shape(instruction, m_lanes, [&](const Value *value) { return (*this)[value]; });
}

void shape_analysis::print(raw_ostream &out) const {
  for (const BasicBlock *block : m_plan.blocks())
    for (const Instruction &instruction : *block) {
      if (!instruction.hasName()) continue;
      const shape found = (*this)[&instruction];
      out << '%' << instruction.getName() << ": ";
      if (found.is_strided())
        out << "stride " << found.stride;
      else
        out << (found.affine ? "uniform" : "varying");
      out << (found.guarded ? ", guarded\n" : "\n");
    }
}

} // namespace sheaf::spmd
