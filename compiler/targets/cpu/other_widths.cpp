#include "compiler/targets/cpu/other_widths.hpp"

#include "compiler/kernel/builtins.hpp"
#include "compiler/targets/common/fast_math.hpp"

#include <sheaf/abi/cpu.hpp>

#include <llvm/ADT/IntEqClasses.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;
using sheaf::kernel::builtin;

namespace sheaf::targets::cpu {
namespace {

bool may_be_local(const Value *address) {
  SmallVector<const Value *> objects;
  getUnderlyingObjects(address, objects, nullptr, 0);
  return !all_of(objects, [](const Value *object) {
    // The kernel's one parameter is its closure, which holds no address of local memory.
    if (const auto *load = dyn_cast<LoadInst>(object))
      return isa<Argument>(load->getPointerOperand()->stripInBoundsOffsets());
    return isa<AllocaInst, Constant, Argument>(object);
  });
}

/// The use of local memory in code that no barrier divides. Atomic operations do not count.
struct stretch {
  void add(const Instruction &each) {
    if (each.isAtomic()) return;
    if (const Value *address = getLoadStorePointerOperand(&each))
      (isa<LoadInst>(each) ? reads : writes) |= may_be_local(address);
    if (const auto *copy = dyn_cast<MemTransferInst>(&each))
      reads |= may_be_local(copy->getSource());
    if (const auto *block = dyn_cast<MemIntrinsic>(&each)) writes |= may_be_local(block->getDest());
  }

  bool reads = false, writes = false;
};

/// A loop that only one width unrolls could give a library function a constant, which the compiler
/// would then compute.
bool rounds_by_width(const Instruction &each) {
  return updates_real_number(each) ||
         (is_inexact_call(each) && !cast<CallInst>(each).isNoBuiltin());
}

/// A loop that watches memory may wait for a work-item that runs beside it only at this width.
bool may_wait(const Function &item) {
  const LoopInfo loops{DominatorTree(const_cast<Function &>(item))};
  return any_of(instructions(item), [&](const Instruction &each) {
    return (each.isAtomic() || each.isVolatile()) && !each.use_empty() &&
           loops.getLoopFor(each.getParent());
  });
}

bool may_be_estimated(const Instruction &each) { return each.hasMetadata(LLVMContext::MD_fpmath); }

} // namespace

std::uint32_t release_mark() { return SHEAF_RELEASE_NUMBER; }

bool may_count_on_steps(Function &kernel) {
  if (kernel::calls_to(kernel, builtin::local_memory).empty() &&
      kernel::calls_to(kernel, builtin::group_memory).empty())
    return false;
  SmallVector<stretch> stretches;
  DenseMap<const BasicBlock *, std::pair<unsigned, unsigned>> first_and_last;
  for (const BasicBlock &block : kernel) {
    const unsigned first = stretches.size();
    stretches.emplace_back();
    for (const Instruction &each : block) {
      if (kernel::builtin_called_by(each) == builtin::group_barrier) stretches.emplace_back();
      stretches.back().add(each);
    }
    first_and_last[&block] = {first, stretches.size() - 1};
  }
  IntEqClasses joined(stretches.size());
  for (const BasicBlock &block : kernel)
    for (const BasicBlock *next : successors(&block))
      joined.join(first_and_last[&block].second, first_and_last[next].first);
  for (const auto &[index, part] : enumerate(stretches)) {
    stretch &whole = stretches[joined.findLeader(index)];
    whole.reads |= part.reads;
    whole.writes |= part.writes;
    if (whole.reads && whole.writes) return true;
  }
  return false;
}

std::uint32_t equivalent_widths(const Function &item, bool rounds_alike_in_scalar_code,
                                const processor &cpu) {
  if (any_of(instructions(item), rounds_by_width) || may_wait(item)) return 0;
  const std::uint32_t wide = abi::cpu_width_flag(16) | abi::cpu_width_flag(32);
  if (rounds_alike_in_scalar_code) return wide | abi::cpu_width_flag(8) | abi::cpu_width_flag(1);
  // Half a register has another estimate of a root.
  const bool eight_fill_a_register = 8 * 32 >= cpu.register_bits();
  return eight_fill_a_register || none_of(instructions(item), may_be_estimated)
             ? wide | abi::cpu_width_flag(8)
             : wide;
}

} // namespace sheaf::targets::cpu
