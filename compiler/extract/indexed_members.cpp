#include "compiler/extract/indexed_members.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/MDBuilder.h>

using namespace llvm;

namespace sheaf::extract {

void loosen_indexed_members(Function &function) {
  for (Instruction &access : instructions(function)) {
    const auto *const step =
        dyn_cast_or_null<GetElementPtrInst>(getLoadStorePointerOperand(&access));
    // A tag names the enclosing type, and then the type that is accessed.
    const MDNode *const tag = access.getMetadata(LLVMContext::MD_tbaa);
    if (!step || !tag || step->getSourceElementType()->isAggregateType() ||
        tag->getOperand(0) == tag->getOperand(1))
      continue;
    auto *const scalar = cast<MDNode>(tag->getOperand(1));
    access.setMetadata(LLVMContext::MD_tbaa,
                       MDBuilder(function.getContext()).createTBAAStructTagNode(scalar, scalar, 0));
  }
}

} // namespace sheaf::extract
