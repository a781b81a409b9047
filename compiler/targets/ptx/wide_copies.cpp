// Wide copies: a short copy from memory to memory becomes the widest loads that its alignment
// allows, and then the stores.
//
// Clang writes the assignment of a structure as a `memcpy`. The back end cuts that into pieces of
// at most 8 bytes, and stores each before it loads the next.
//   memcpy(align 16 %to, align 16 %from, 16)    =>    store (load <4 x i32>, %from), %to
//
// Needs: SROA, so that copies of private variables have become values of their own types.
#include "compiler/targets/ptx/steps.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>

#include <bit>

using namespace llvm;

namespace sheaf::targets::ptx {
namespace {

void load_then_store(MemTransferInst &copy, std::uint64_t length, Align word) {
  IRBuilder<> build(&copy);
  AAMDNodes scopes = copy.getAAMetadata();
  scopes.TBAA = scopes.TBAAStruct = nullptr;
  const auto at = [&](Value *first, std::uint64_t offset) {
    return build.CreateConstInBoundsGEP1_64(build.getInt8Ty(), first, offset);
  };
  SmallVector<std::pair<std::uint64_t, LoadInst *>> loads;
  for (std::uint64_t done = 0, bytes = 0; done < length; done += bytes) {
    bytes = std::min(word.value(), std::bit_floor(length - done));
    Type *const type = bytes == widest_word ? FixedVectorType::get(build.getInt32Ty(), bytes / 4)
                                            : cast<Type>(build.getIntNTy(8 * bytes));
    loads.emplace_back(done,
                       build.CreateAlignedLoad(type, at(copy.getRawSource(), done), Align(bytes)));
  }
  for (const auto [offset, load] : loads) {
    load->setAAMetadata(scopes);
    build.CreateAlignedStore(load, at(copy.getRawDest(), offset), load->getAlign())
        ->setAAMetadata(scopes);
  }
  copy.eraseFromParent();
}

} // namespace

std::uint64_t longest_wide_copy(Align word) {
  constexpr std::uint64_t most_bytes = 128, most_words = 16;
  return std::min(most_bytes, most_words * word.value());
}

void widen_copies(Function &entry, bool includes_private) {
  const auto is_private = [](const Value *side) {
    return isa<AllocaInst>(getUnderlyingObject(side));
  };
  for (MemTransferInst *copy : instructions_of<MemTransferInst>(entry)) {
    const auto *length = dyn_cast<ConstantInt>(copy->getLength());
    const Align word = std::min({copy->getDestAlign().valueOrOne(),
                                 copy->getSourceAlign().valueOrOne(), Align(widest_word)});
    if (length && length->getZExtValue() <= longest_wide_copy(word) && !copy->isVolatile() &&
        (includes_private || !(is_private(copy->getRawDest()) || is_private(copy->getRawSource()))))
      load_then_store(*copy, length->getZExtValue(), word);
  }
}

} // namespace sheaf::targets::ptx
