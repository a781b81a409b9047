#include "compiler/extract/spare_barriers.hpp"

#include "compiler/kernel/builtins.hpp"

#include <sheaf/abi/builtins.hpp>

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace sheaf::extract {
namespace {

using kernel::builtin;
using instruction_set = SmallPtrSet<const Instruction *, 8>;

/// Bounds the time for each barrier.
constexpr unsigned most_steps = 2000;

enum class direction : bool { back, forward };

/// Whether `allows` holds for all that can run between `start` and the next group barriers in that
/// direction. Going back, there must be a barrier on every path.
bool holds_up_to_barriers(const Instruction &start, direction way,
                          function_ref<bool(const Instruction &)> allows) {
  SmallSetVector<const Instruction *, 32> reached;
  const auto go_on = [&](const Instruction &from) {
    if (const auto *const next = way == direction::back ? from.getPrevNode() : from.getNextNode())
      return reached.insert(next), true;
    if (way == direction::forward) {
      for (const BasicBlock *const block : successors(&from)) reached.insert(&block->front());
      return true;
    }
    for (const BasicBlock *const block : predecessors(from.getParent()))
      reached.insert(block->getTerminator());
    return !from.getParent()->isEntryBlock();
  };
  if (!go_on(start)) return false;
  for (std::size_t step = 0; step < reached.size(); ++step) {
    const Instruction &each = *reached[step];
    if (&each != &start && kernel::builtin_called_by(each) == builtin::group_barrier) continue;
    if (step == most_steps || (&each != &start && !allows(each)) || !go_on(each)) return false;
  }
  return true;
}

/// False if the memory's address goes where it cannot be followed.
bool add_writers(const Value &memory, instruction_set &writers) {
  SmallSetVector<const Value *, 16> addresses;
  addresses.insert(&memory);
  for (std::size_t next = 0; next < addresses.size(); ++next)
    for (const Use &use : addresses[next]->uses()) {
      const auto *const user = cast<Instruction>(use.getUser());
      const bool writes_there =
          isa<StoreInst>(user) ? use.getOperandNo() == 1
                               : isa<AtomicRMWInst, MemIntrinsic>(user) && use.getOperandNo() == 0;
      if (isa<GetElementPtrInst, PHINode, SelectInst>(user))
        addresses.insert(user);
      else if (writes_there)
        writers.insert(user);
      else if (!isa<LoadInst, MemTransferInst>(user))
        return false;
    }
  return true;
}

bool is_spare(const CallInst &barrier) {
  if (abi::memory_scope(kernel::constant_argument(barrier, 0)) > abi::memory_scope::work_group)
    return false;
  SmallSetVector<const Value *, 2> read;
  const auto only_reads_group_memory = [&](const Instruction &each) {
    const auto *const load = dyn_cast<LoadInst>(&each);
    if (!load || !load->isSimple())
      return !each.mayReadOrWriteMemory() && !each.mayHaveSideEffects();
    const Value *const object = getUnderlyingObject(load->getPointerOperand());
    read.insert(object);
    return kernel::builtin_called_by(*object) == builtin::group_memory;
  };
  instruction_set writers;
  return holds_up_to_barriers(barrier, direction::back, only_reads_group_memory) && !read.empty() &&
         all_of(read, [&](const Value *memory) { return add_writers(*memory, writers); }) &&
         holds_up_to_barriers(barrier, direction::forward,
                              [&](const Instruction &each) { return !writers.contains(&each); });
}

} // namespace

void drop_spare_barriers(Function &entry) {
  for (CallInst *const barrier : kernel::calls_to(entry, builtin::group_barrier))
    if (is_spare(*barrier)) barrier->eraseFromParent();
}

} // namespace sheaf::extract
