#include "compiler/targets/common/bfloat16.hpp"

#include "compiler/kernel/builtins.hpp"
#include "compiler/targets/common/rewriting.hpp"

#include <llvm/IR/IRBuilder.h>

using namespace llvm;

namespace sheaf::targets {
namespace {

Value *round_to_nearest_even(IRBuilder<> &build, Value *number) {
  Value *bits = build.CreateBitCast(number, build.getInt32Ty());
  Value *upper = build.CreateLShr(bits, 16);
  Value *bias = build.CreateAdd(build.CreateAnd(upper, 1), build.getInt32(0x7fff));
  Value *rounded = build.CreateLShr(build.CreateAdd(bits, bias), 16);
  // Rounding a NaN could carry it into another value, and truncating could make it infinite.
  Value *is_nan =
      build.CreateICmpUGT(build.CreateAnd(bits, 0x7fffffff), build.getInt32(0x7f800000));
  return build.CreateSelect(is_nan, build.CreateOr(upper, 0x40), rounded);
}

} // namespace

void expand_bfloat16(Function &kernel) {
  for (CallInst *call : instructions_of<CallInst>(kernel)) {
    const auto which = kernel::builtin_called_by(*call);
    IRBuilder<> build(call);
    if (which == kernel::builtin::round_to_bf16) {
      replace(*call, round_to_nearest_even(build, call->getArgOperand(0)));
    } else if (which == kernel::builtin::fma_bf16) {
      SmallVector<Value *, 3> widened;
      for (Value *bits : call->args())
        widened.push_back(build.CreateBitCast(build.CreateShl(bits, 16), build.getFloatTy()));
      Value *sum = build.CreateIntrinsic(build.getFloatTy(), Intrinsic::fma, widened);
      replace(*call, round_to_nearest_even(build, sum));
    }
  }
}

} // namespace sheaf::targets
