// Keeps integer expressions small for the code generator's loop passes.
//
// LLVM describes a value in a loop by one formula that reaches back to the loop's counter. In a
// hash, each step uses earlier steps several times, so the formula grows exponentially, and so does
// the time that strength reduction spends on it. A `freeze` ends a formula, and costs no
// instruction.
//
// Needs: no InstCombine afterwards, which would move the freezes.
#include "compiler/targets/cpu/steps.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/IRBuilder.h>

using namespace llvm;

namespace sheaf::targets::cpu {
namespace {

/// Far more operations than any index needs.
constexpr unsigned largest_expression = 48;

/// The operations through which formulas reach.
bool extends_a_formula(const Instruction &instruction) {
  return instruction.getType()->isIntegerTy() &&
         is_contained<unsigned>({Instruction::Add, Instruction::Sub, Instruction::Mul,
                                 Instruction::Shl, Instruction::LShr, Instruction::UDiv,
                                 Instruction::URem, Instruction::And, Instruction::Trunc,
                                 Instruction::ZExt, Instruction::SExt},
                                instruction.getOpcode());
}

} // namespace

void bound_expressions(Function &function) {
  DenseMap<const Value *, unsigned> sizes;
  for (BasicBlock *block : ReversePostOrderTraversal(&function))
    for (Instruction &each : make_early_inc_range(*block)) {
      if (!extends_a_formula(each)) continue;
      unsigned size = 1;
      for (const Value *operand : each.operand_values()) size += sizes.lookup(operand);
      if (size <= largest_expression) {
        sizes[&each] = size;
        continue;
      }
      Value *end = IRBuilder<>(each.getNextNode()).CreateFreeze(&each);
      each.replaceUsesWithIf(end, [&](const Use &use) { return use.getUser() != end; });
    }
}

} // namespace sheaf::targets::cpu
