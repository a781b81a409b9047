#include "compiler/embed/stored_constants.hpp"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Operator.h>

using namespace llvm;

namespace sheaf::embed {
namespace {

void note_store(StoreInst &store, std::uint64_t offset, kernel::closure_hints &hints) {
  auto *value = dyn_cast<Constant>(store.getValueOperand());
  if (!value || !value->getType()->isIntOrIntVectorTy() || offset % 4 != 0) return;
  const DataLayout &layout = store.getDataLayout();
  for (std::uint64_t at = 0; at + 4 <= layout.getTypeStoreSize(value->getType()); at += 4)
    if (const auto *word = dyn_cast_or_null<ConstantInt>(ConstantFoldLoadFromConst(
            value, Type::getInt32Ty(store.getContext()), APInt(64, at), layout)))
      hints.words.emplace(offset + at, word->getZExtValue());
}

void note_stores(Instruction &address, std::uint64_t offset, kernel::closure_hints &hints) {
  for (User *user : address.users()) {
    if (auto *store = dyn_cast<StoreInst>(user); store && store->getPointerOperand() == &address)
      note_store(*store, offset, hints);
    APInt step(64, 0);
    if (auto *field = dyn_cast<GetElementPtrInst>(user);
        field && field->accumulateConstantOffset(address.getDataLayout(), step))
      note_stores(*field, offset + step.getZExtValue(), hints);
  }
}

} // namespace

kernel::closure_hints find_stored_constants(GlobalVariable &descriptor) {
  kernel::closure_hints hints;
  for (User *user : descriptor.users())
    if (auto *call = dyn_cast<CallBase>(user); call && hints.words.empty())
      note_stores(*call, 0, hints);
  return hints;
}

} // namespace sheaf::embed
