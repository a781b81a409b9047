// Math: functions become those of OpenCL's library, whose accuracy is what SYCL asks for.
//   call float @llvm.exp.f32(float %x)        =>   OpExtInst exp
//   call afn float @llvm.exp.f32(float %x)    =>   OpExtInst native_exp
#include "compiler/targets/common/math.hpp"

#include "compiler/kernel/builtins.hpp"
#include "compiler/targets/spirv/instructions.hpp"
#include "compiler/targets/spirv/steps.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace sheaf::targets::spirv {
namespace {

/// The second result goes through private memory, which every driver's compiler accepts.
Value *with_second_result(IRBuilder<> &build, StringRef name, ArrayRef<Value *> arguments) {
  Type *real = arguments[0]->getType();
  Type *second = name == "frexp" || name == "remquo" ? build.getInt32Ty() : real;
  Value *slot =
      IRBuilder<>(&build.GetInsertBlock()->getParent()->front().front()).CreateAlloca(second);
  SmallVector<Value *> operands(
      arguments.take_while([&](Value *value) { return value->getType() == real; }));
  operands.push_back(slot);
  Value *first = opencl_function(build, name, real, operands, second);
  if (name == "sincos") build.CreateStore(first, arguments[1]);
  build.CreateStore(build.CreateLoad(second, slot), arguments.back());
  return first;
}

/// PoCL gives +0 wherever gamma underflows. The result must be negative where floor(x) is negative
/// and odd.
Value *with_sign_of_gamma(IRBuilder<> &build, Value *gamma, Value *x) {
  Type *real = x->getType();
  Value *zero = ConstantFP::getZero(real);
  Value *half = build.CreateFMul(x, ConstantFP::get(real, 0.5));
  Value *part = build.CreateFSub(half, opencl_function(build, "floor", real, half));
  Value *is_negative = build.CreateAnd(build.CreateFCmpOEQ(gamma, zero),
                                       build.CreateFCmpOGT(part, ConstantFP::get(real, 0.5)));
  return build.CreateSelect(is_negative, ConstantFP::getZero(real, true), gamma);
}

Value *call_opencl(IRBuilder<> &build, StringRef name, Type *result, ArrayRef<Value *> arguments) {
  if (is_contained({"j0", "j1", "jn", "y0", "y1", "yn"}, name)) {
    build.getContext().emitError("OpenCL's math library has no Bessel function '" + name + "'");
    return PoisonValue::get(result);
  }
  if (arguments.back()->getType()->isPointerTy()) return with_second_result(build, name, arguments);
  if (name == "scalbn") name = "ldexp";
  if (name == "powi") name = "pown";
  Value *value = opencl_function(build, name, result, arguments);
  if (name == "tgamma") return with_sign_of_gamma(build, value, arguments[0]);
  if (name != "ilogb") return value;
  // The host's FP_ILOGB0 and FP_ILOGBNAN, which OpenCL lets a driver choose.
  Value *has_none = build.CreateFCmpUEQ(arguments[0], ConstantFP::getZero(arguments[0]->getType()));
  return build.CreateSelect(has_none, build.getInt32(1U << 31), value);
}

Value *approximation(IRBuilder<> &build, Intrinsic::ID id, ArrayRef<Value *> arguments) {
  if (!is_contained({Intrinsic::sin, Intrinsic::cos, Intrinsic::tan, Intrinsic::exp,
                     Intrinsic::exp2, Intrinsic::exp10, Intrinsic::log, Intrinsic::log2,
                     Intrinsic::log10, Intrinsic::sqrt},
                    id))
    return nullptr;
  return opencl_function(build, "native_" + Intrinsic::getBaseName(id).rsplit('.').second,
                         build.getFloatTy(), arguments);
}

/// Intel's CPU driver masks each `fma` in a loop whose work-items take different paths, which
/// chains the arithmetic to the test. It leaves `mad` unmasked, and a GPU fuses both.
void loosen_masked_products(Function &entry) {
  const DominatorTree dominators(entry);
  const LoopInfo loops(dominators);
  const auto branches_on_value = [](const BasicBlock *block) {
    const auto *const branch = dyn_cast<BranchInst>(block->getTerminator());
    return branch && branch->isConditional() && isa<FCmpInst>(branch->getCondition());
  };
  for (const Loop *loop : loops.getLoopsInPreorder()) {
    if (!loop->isInnermost() || none_of(loop->blocks(), branches_on_value)) continue;
    for (BasicBlock *block : loop->blocks())
      for (Instruction &each : make_early_inc_range(*block))
        if (auto *const call = dyn_cast<IntrinsicInst>(&each);
            call && call->getIntrinsicID() == Intrinsic::fmuladd &&
            !call->getType()->isVectorTy()) {
          IRBuilder<> build(call);
          replace(*call, opencl_function(build, "mad", call->getType(),
                                         SmallVector<Value *>(call->args())));
        }
  }
}

} // namespace

void lower_math(Function &entry) {
  call_math_library(entry, {call_opencl, approximation});
  loosen_masked_products(entry);
  for (CallInst *call : instructions_of<CallInst>(entry)) {
    Type *type = call->getType();
    if (!type->isFloatingPointTy()) continue;
    IRBuilder<> build(call);
    const bool approximate = call->hasApproxFunc() && type->isFloatTy();
    if (kernel::builtin_called_by(*call))
      replace(*call, opencl_function(build, approximate ? "native_rsqrt" : "rsqrt", type,
                                     call->getArgOperand(0)));
    else if (approximate && call->getIntrinsicID() == Intrinsic::sqrt)
      replace(*call, approximation(build, Intrinsic::sqrt, call->getArgOperand(0)));
  }
}

// SPIR-V says less than LLVM's flags can. Contraction is allowed in a whole kernel or nowhere, and
// the back end writes `reassoc` as `Fast`, which also rules out NaN and infinity.
void settle_float_modes(Function &entry) {
  bool may_contract = true;
  for (Instruction &instruction : instructions(entry)) {
    if (!isa<FPMathOperator>(instruction)) continue;
    if (!instruction.isFast()) instruction.setHasAllowReassoc(false);
    if (isa<BinaryOperator>(instruction) && instruction.getOpcode() != Instruction::FDiv)
      may_contract &= instruction.hasAllowContract();
    else if (!isa<BinaryOperator>(instruction))
      instruction.copyFastMathFlags(FastMathFlags());
  }
  // The entry comes first, and any of its subroutines can take the permission back.
  constexpr StringLiteral permission = "opencl.enable.FP_CONTRACT";
  Module &module = *entry.getParent();
  if (may_contract && !entry.hasLocalLinkage()) module.getOrInsertNamedMetadata(permission);
  if (NamedMDNode *given = module.getNamedMetadata(permission); given && !may_contract)
    given->eraseFromParent();
}

} // namespace sheaf::targets::spirv
