// For AVX-512, LLVM 22 folds a masked load into an instruction that has the same mask. It may then
// take the load out again without the mask, so that lanes which are off read, and can fault. A
// fence prevents the folding.
#include "compiler/targets/common/rewriting.hpp"
#include "compiler/targets/cpu/fence.hpp"
#include "compiler/targets/cpu/steps.hpp"

#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace sheaf::targets::cpu {

void fence_masked_loads(Function &entry, const processor &cpu) {
  if (cpu.is_arm() || cpu.level != 4) return;
  const DataLayout &layout = entry.getDataLayout();
  for (IntrinsicInst *load : instructions_of<IntrinsicInst>(entry)) {
    if (load->getIntrinsicID() != Intrinsic::masked_load) continue;
    // LLVM widens a shorter load, which gives it a mask of its own.
    if (layout.getTypeSizeInBits(load->getType()) % 32 != 0) continue;

    const SmallVector<Use *> uses(make_pointer_range(load->uses()));
    IRBuilder<> b(load->getNextNode());
    Value *const result = fenced(b, load);
    for (Use *use : uses) use->set(result);
  }
}

} // namespace sheaf::targets::cpu
