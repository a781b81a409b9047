// Wide copies: assigning a `float4` from memory to memory becomes one load and one store.
//
// Clang writes it as a `memcpy`, which the back end cuts into pieces of 8 bytes.
//   memcpy(align 16 %to, align 16 %from, 16)    =>    store (load <4 x i32>, %from), %to
//
// Needs: SROA, so that copies of private variables have become values of their own types.
#include "compiler/targets/ptx/steps.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace sheaf::targets::ptx {

void widen_copies(Function &entry) {
  constexpr unsigned width = 16, most_bytes = 64;
  const auto suits = [](const Value *pointer, MaybeAlign alignment) {
    return alignment.valueOrOne() >= width && !isa<AllocaInst>(getUnderlyingObject(pointer));
  };
  for (MemCpyInst *copy : instructions_of<MemCpyInst>(entry)) {
    const auto *length = dyn_cast<ConstantInt>(copy->getLength());
    if (!length || length->getZExtValue() % width != 0 || length->getZExtValue() > most_bytes ||
        copy->isVolatile() || !suits(copy->getRawDest(), copy->getDestAlign()) ||
        !suits(copy->getRawSource(), copy->getSourceAlign()))
      continue;
    IRBuilder<> build(copy);
    Type *piece = FixedVectorType::get(build.getInt32Ty(), width / 4);
    AAMDNodes scopes = copy->getAAMetadata();
    scopes.TBAA = scopes.TBAAStruct = nullptr;
    for (unsigned i = 0; i < length->getZExtValue() / width; ++i) {
      const auto at = [&](Value *first) {
        return build.CreateConstInBoundsGEP1_32(piece, first, i);
      };
      LoadInst *load = build.CreateAlignedLoad(piece, at(copy->getRawSource()), Align(width));
      load->setAAMetadata(scopes);
      build.CreateAlignedStore(load, at(copy->getRawDest()), Align(width))->setAAMetadata(scopes);
    }
    copy->eraseFromParent();
  }
}

} // namespace sheaf::targets::ptx
