// For SVE of 256 bits, LLVM 22 takes a shuffle of several registers apart into its elements. If
// those then form a vector of 128 bits, perhaps after a truncation, it picks an instruction of NEON
// that cannot read such registers, and crashes. So the result fills a register, behind a fence.
#include "compiler/spmd/slice.hpp"
#include "compiler/targets/common/rewriting.hpp"
#include "compiler/targets/cpu/fence.hpp"
#include "compiler/targets/cpu/steps.hpp"

#include <llvm/Analysis/VectorUtils.h>

using namespace llvm;

namespace sheaf::targets::cpu {

void fence_wide_shuffles(Function &entry, const processor &cpu) {
  if (!cpu.is_arm() || cpu.level != 4) return;
  for (ShuffleVectorInst *shuffle : instructions_of<ShuffleVectorInst>(entry)) {
    const unsigned bits = shuffle->getType()->getScalarSizeInBits();
    SmallVector<int> mask(shuffle->getShuffleMask());
    const unsigned count = mask.size();
    const unsigned source_bits =
        shuffle->getOperand(0)->getType()->getPrimitiveSizeInBits().getFixedValue();
    // That instruction is for more than four elements, from more than two registers.
    if (bits < 8 || count <= 4 || source_bits <= cpu.register_bits() || shuffle->isZeroEltSplat())
      continue;

    while (mask.size() * bits % cpu.register_bits() != 0) mask.push_back(mask[mask.size() - count]);
    IRBuilder<> b(shuffle);
    Value *const whole =
        b.CreateShuffleVector(shuffle->getOperand(0), shuffle->getOperand(1), mask);
    replace(*shuffle, spmd::slice(b, fenced(b, whole), 0, count));
  }
}

} // namespace sheaf::targets::cpu
