// Long copies: cuts a `memcpy`, `memmove` or `memset` into pieces that keep its alignment.
//
// The back end makes anything over 64 bytes, such as the assignment of a large structure, a loop
// over single bytes. The pieces of a copy then become wide copies.
//   memcpy(align 8 %to, align 8 %from, 200)   =>   memcpy(%to, %from, 128)
//                                                  memcpy(%to + 128, %from + 128, 72)
//
// Needs: optimisation done, since SROA understands only whole copies.
#include "compiler/targets/ptx/steps.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Support/KnownBits.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

namespace sheaf::targets::ptx {
namespace {

constexpr std::uint64_t longest_fill = 64;
constexpr std::uint64_t most_pieces_without_loop = 4;

class cutter {
public:
  explicit cutter(MemIntrinsic &whole)
      : m_whole(whole), m_build(&whole), m_copy(dyn_cast<MemTransferInst>(&whole)),
        m_length(m_build.CreateZExtOrTrunc(whole.getLength(), m_build.getInt64Ty())),
        m_length_unit(
            Align(std::uint64_t{1} << std::min(
                      computeKnownBits(m_length, whole.getDataLayout()).countMinTrailingZeros(),
                      Log2_64(longest_wide_copy(Align(widest_word)))))),
        m_word(alignment_of(whole.getRawDest(), whole.getDestAlign())) {
    if (m_copy)
      m_word = std::min(m_word, alignment_of(m_copy->getRawSource(), m_copy->getSourceAlign()));
    if (!isa<MemMoveInst>(whole) || whole.getDestAddressSpace() != m_copy->getSourceAddressSpace())
      return;
    m_goes_back = m_build.CreateICmpUGT(whole.getRawDest(), m_copy->getRawSource());
    m_word = std::min(m_word, m_length_unit);
  }

  void run() {
    const std::uint64_t longest =
        std::min(longest_wide_copy(m_word), m_copy ? UINT64_MAX : longest_fill);
    Value *done = cover(m_build.getInt64(0), longest);
    if (auto *const rest = dyn_cast<ConstantInt>(m_build.CreateSub(m_length, done))) {
      if (!rest->isZero()) add_piece(done, rest->getZExtValue());
    } else {
      if (m_length_unit < longest) done = cover(done, m_word.value());
      if (m_length_unit < m_word) cover(done, 1);
    }
    m_whole.eraseFromParent();
  }

private:
  /// Raises the alignment of a private variable.
  Align alignment_of(Value *pointer, MaybeAlign stated) const {
    const Align known =
        getOrEnforceKnownAlignment(pointer, Align(widest_word), m_whole.getDataLayout());
    return std::min(std::max(known, stated.valueOrOne()), Align(widest_word));
  }

  /// Goes on from `done` in as many whole pieces as fit, and returns where they end.
  Value *cover(Value *done, std::uint64_t piece) {
    Value *const end = m_build.CreateAnd(m_length, ~(piece - 1));
    if (const auto *const fixed = dyn_cast<ConstantInt>(end);
        fixed && fixed->getZExtValue() <= most_pieces_without_loop * piece) {
      for (std::uint64_t at = 0; at < fixed->getZExtValue(); at += piece)
        add_piece(m_build.getInt64(at), piece);
      return end;
    }
    Value *const count = m_build.CreateLShr(m_build.CreateSub(end, done), Log2_64(piece));
    Instruction *const if_any =
        SplitBlockAndInsertIfThen(m_build.CreateIsNotNull(count), m_whole.getIterator(), false);
    const auto [body, index] = SplitBlockAndInsertSimpleForLoop(count, if_any->getIterator());
    m_build.SetInsertPoint(body);
    m_build.SetCurrentDebugLocation(m_whole.getDebugLoc());
    add_piece(m_build.CreateAdd(done, m_build.CreateShl(index, Log2_64(piece))), piece);
    m_build.SetInsertPoint(&m_whole);
    return end;
  }

  void add_piece(Value *done, std::uint64_t bytes) {
    Value *const size = m_build.getInt64(bytes);
    Value *const at =
        m_goes_back
            ? m_build.CreateSelect(m_goes_back,
                                   m_build.CreateSub(m_build.CreateSub(m_length, done), size), done)
            : done;
    // Only the loop over the last few bytes leaves the words' alignment.
    const Align alignment = bytes == 1 ? Align() : m_word;
    auto *const piece = cast<MemIntrinsic>(m_build.Insert(m_whole.clone()));
    m_build.SetInsertPoint(piece);
    piece->setAttributes({});
    piece->setLength(ConstantInt::get(m_whole.getLength()->getType(), bytes));
    piece->setDest(m_build.CreateInBoundsPtrAdd(m_whole.getRawDest(), at));
    piece->setDestAlignment(alignment);
    piece->setMetadata(LLVMContext::MD_tbaa_struct, nullptr);
    if (auto *const copy = dyn_cast<MemTransferInst>(piece)) {
      copy->setSource(m_build.CreateInBoundsPtrAdd(m_copy->getRawSource(), at));
      copy->setSourceAlignment(alignment);
    }
    m_build.SetInsertPoint(piece->getNextNode());
  }

  MemIntrinsic &m_whole;
  IRBuilder<> m_build;
  MemTransferInst *const m_copy;
  Value *const m_length;
  /// A power of two that divides the length.
  const Align m_length_unit;
  Align m_word;
  /// Null unless the two sides may overlap.
  Value *m_goes_back = nullptr;
};

bool may_alias_across_spaces(const MemIntrinsic &whole) {
  const auto *const move = dyn_cast<MemMoveInst>(&whole);
  return move && move->getDestAddressSpace() != move->getSourceAddressSpace() &&
         (move->getDestAddressSpace() == generic_space ||
          move->getSourceAddressSpace() == generic_space);
}

} // namespace

void cut_long_copies(Function &entry) {
  for (MemIntrinsic *const whole : instructions_of<MemIntrinsic>(entry)) {
    const auto *const length = dyn_cast<ConstantInt>(whole->getLength());
    if ((!length || length->getZExtValue() > longest_fill) && !whole->isVolatile() &&
        isa<MemSetInst, MemTransferInst>(whole) && !may_alias_across_spaces(*whole))
      cutter(*whole).run();
  }
  widen_copies(entry, true);
}

} // namespace sheaf::targets::ptx
