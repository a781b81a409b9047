#pragma once

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IRBuilder.h>

namespace sheaf::spmd {

/// `count` neighbouring elements of a vector.
inline llvm::Value *slice(llvm::IRBuilderBase &b, llvm::Value *vector, unsigned first,
                          unsigned count) {
  return b.CreateShuffleVector(vector, llvm::createSequentialMask(first, count, 0));
}

} // namespace sheaf::spmd
