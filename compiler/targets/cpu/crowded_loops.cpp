// Asks for small loops to be unrolled if they carry more vectors than the registers hold.
//
// Such a loop keeps some vectors on the stack, and every iteration waits for the previous
// iteration's stores. Unrolled, the loop can work on each vector for several steps between a load
// and a store.
//
// Needs: LLVM's unroller afterwards. A loop with a pragma keeps its pragma.
#include "compiler/targets/cpu/steps.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

using namespace llvm;

namespace sheaf::targets::cpu {
namespace {

constexpr unsigned unroll_count = 8;
constexpr unsigned most_instructions = 200;

bool is_small_and_straight(const Loop &loop) {
  return loop.getNumBlocks() == 1 && loop.getHeader()->size() <= most_instructions &&
         none_of(*loop.getHeader(), [](const Instruction &instruction) {
           return isa<CallInst>(instruction) && !isa<IntrinsicInst>(instruction);
         });
}

std::uint64_t carried_bits(const Loop &loop) {
  std::uint64_t bits = 0;
  for (const PHINode &phi : loop.getHeader()->phis())
    if (phi.getType()->isVectorTy()) bits += phi.getDataLayout().getTypeSizeInBits(phi.getType());
  return bits;
}

} // namespace

void unroll_crowded_loops(Function &entry, const spmd::target &processor) {
  // A quarter of the registers is needed for what an iteration loads.
  const std::uint64_t room = processor.register_bits * processor.register_count * 3 / 4;
  const DominatorTree dominators(entry);
  const LoopInfo loops(dominators);
  for (Loop *loop : loops.getLoopsInPreorder())
    if (is_small_and_straight(*loop) && carried_bits(*loop) > room &&
        hasUnrollTransformation(loop) == TM_Unspecified)
      addStringMetadataToLoop(loop, "llvm.loop.unroll.count", unroll_count);
}

} // namespace sheaf::targets::cpu
