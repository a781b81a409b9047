#pragma once

#include <llvm/IR/IRBuilder.h>

namespace sheaf::targets::cpu {

/// The same vector, whose size is a multiple of 32 bits, but LLVM's instruction selector cannot see
/// where it came from. The fence takes only floats, and becomes no instruction.
inline llvm::Value *fenced(llvm::IRBuilder<> &b, llvm::Value *vector) {
  const llvm::DataLayout &layout = b.GetInsertBlock()->getDataLayout();
  llvm::Type *const type = vector->getType();
  llvm::Type *const plain = type->isPtrOrPtrVectorTy() ? layout.getIntPtrType(type) : type;
  llvm::Type *const floats =
      llvm::FixedVectorType::get(b.getFloatTy(), layout.getTypeSizeInBits(type) / 32);
  llvm::Value *const hidden = b.CreateArithmeticFence(
      b.CreateBitCast(b.CreateBitOrPointerCast(vector, plain), floats), floats);
  return b.CreateBitOrPointerCast(b.CreateBitCast(hidden, plain), type);
}

} // namespace sheaf::targets::cpu
