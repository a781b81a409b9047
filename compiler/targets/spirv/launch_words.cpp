// Launch words: cuts the entry's first argument down to the words that it reads.
//
// Before:
//   define @sheaf_kernel(ptr byval([17 x i64]) %launch, ...)
//     %groups = load i64, ptr (%launch + 72)
// After:
//   define @sheaf_kernel(ptr byval([2 x i64]) %launch, ...)
//     %groups = load i64, ptr (%launch + 8)
//
// Needs: pointers passed as arguments already, since their table has offsets in the whole launch.
#include "compiler/targets/spirv/steps.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

namespace sheaf::targets::spirv {
namespace {

constexpr unsigned word_bytes = sizeof(std::uint64_t);

struct launch_read {
  LoadInst *load;
  std::uint64_t offset;
};

/// False if some use is no load within one known word.
bool find_reads(Value &address, std::uint64_t offset, const DataLayout &layout,
                SmallVectorImpl<launch_read> &reads) {
  return all_of(address.users(), [&](User *user) {
    if (auto *const load = dyn_cast<LoadInst>(user)) {
      reads.push_back({load, offset});
      return offset % word_bytes + layout.getTypeStoreSize(load->getType()) <= word_bytes;
    }
    APInt step(64, 0);
    auto *const moved = dyn_cast<GetElementPtrInst>(user);
    return moved && moved->accumulateConstantOffset(layout, step) &&
           find_reads(*moved, offset + step.getZExtValue(), layout, reads);
  });
}

} // namespace

std::uint32_t omit_launch_words(Function &entry) {
  Argument &launch = *entry.getArg(abi::spirv_launch_argument);
  SmallVector<launch_read> reads;
  if (!find_reads(launch, 0, entry.getDataLayout(), reads)) return 0;

  // An argument cannot be empty.
  std::uint32_t kept = reads.empty() ? 1 : 0;
  for (const auto &[load, offset] : reads) kept |= 1U << offset / word_bytes;
  for (const auto &[load, offset] : reads) {
    const unsigned before = popcount(kept & maskTrailingOnes<std::uint32_t>(offset / word_bytes));
    IRBuilder<> build(load);
    Value *const old = load->getPointerOperand();
    load->setOperand(0, build.CreateInBoundsPtrAdd(
                            &launch, build.getInt64(before * word_bytes + offset % word_bytes)));
    RecursivelyDeleteTriviallyDeadInstructions(old);
  }
  pass_by_value(launch, std::uint64_t{word_bytes} * popcount(kept), Align(word_bytes));
  return ~kept & maskTrailingOnes<std::uint32_t>(abi::spirv_launch_words);
}

} // namespace sheaf::targets::spirv
