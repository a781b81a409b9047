// Math: each function becomes an instruction, an approximation, or a call into libdevice.
//
// `prefer_math_intrinsics` first names C functions by their LLVM intrinsics, which the optimiser
// can fold. After that has happened, `lower_math` handles those that PTX has no instruction for:
//   call float @llvm.exp.f32(float %x)        =>   call float @__nv_expf(float %x)
//   call afn float @llvm.exp.f32(float %x)    =>   ex2.approx.ftz(%x * log2(e))
//
// Leaves: no math call but to `__nv_` functions, and intrinsics that the back end can select.
#include "compiler/targets/common/math.hpp"
#include "compiler/kernel/builtins.hpp"
#include "compiler/targets/common/formulas.hpp"
#include "compiler/targets/ptx/steps.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace sheaf::targets::ptx {
namespace {

Value *call_libdevice(IRBuilder<> &build, StringRef name, Type *result,
                      ArrayRef<Value *> arguments) {
  const auto types = map_to_vector(arguments, [](Value *value) { return value->getType(); });
  const std::string symbol = ("__nv_" + name + (is_single_precision(arguments) ? "f" : "")).str();
  return build.CreateCall(build.GetInsertBlock()->getModule()->getOrInsertFunction(
                              symbol, FunctionType::get(result, types, false)),
                          arguments);
}

Value *exp2(IRBuilder<> &build, Value *x) {
  return build.CreateUnaryIntrinsic(Intrinsic::nvvm_ex2_approx_ftz, x);
}
Value *log2(IRBuilder<> &build, Value *x) {
  return build.CreateIntrinsic(Intrinsic::nvvm_lg2_approx_ftz_f, {x});
}

/// Unlike CUDA's, this is right for a negative base and for 0 to the power 0.
Value *approximate_power(IRBuilder<> &build, Value *x, Value *y) {
  Constant *zero = ConstantFP::getZero(x->getType());
  Value *magnitude =
      exp2(build, build.CreateFMul(y, log2(build, build.CreateUnaryIntrinsic(Intrinsic::fabs, x))));
  Value *negative = build.CreateFCmpOLT(x, zero);
  negative = build.CreateAnd(negative, is_odd(build, y));
  Value *power = build.CreateSelect(negative, build.CreateFNeg(magnitude), magnitude);
  return build.CreateSelect(build.CreateFCmpOEQ(y, zero), ConstantFP::get(x->getType(), 1), power);
}

/// What the special function units offer.
Value *approximation(IRBuilder<> &build, Intrinsic::ID id, ArrayRef<Value *> arguments) {
  Value *x = arguments[0];
  const auto times = [&](Value *value, double factor) {
    return build.CreateFMul(value, ConstantFP::get(value->getType(), factor));
  };
  switch (id) {
  case Intrinsic::sin: return build.CreateIntrinsic(Intrinsic::nvvm_sin_approx_ftz_f, {x});
  case Intrinsic::cos: return build.CreateIntrinsic(Intrinsic::nvvm_cos_approx_ftz_f, {x});
  case Intrinsic::tan:
    return build.CreateIntrinsic(
        Intrinsic::nvvm_div_approx_ftz_f,
        {approximation(build, Intrinsic::sin, x), approximation(build, Intrinsic::cos, x)});
  case Intrinsic::exp2: return exp2(build, x);
  case Intrinsic::exp: return exp2(build, times(x, numbers::log2e));
  case Intrinsic::exp10: return exp2(build, times(x, numbers::ln10 * numbers::log2e));
  case Intrinsic::log2: return log2(build, x);
  case Intrinsic::log: return times(log2(build, x), numbers::ln2);
  case Intrinsic::log10: return times(log2(build, x), numbers::ln2 * numbers::log10e);
  case Intrinsic::pow: return approximate_power(build, x, arguments[1]);
  default: return nullptr;
  }
}

Value *reciprocal_root(IRBuilder<> &build, CallInst &call) {
  const Intrinsic::ID form = call.getType()->isDoubleTy() ? Intrinsic::nvvm_rsqrt_approx_d
                             : call.hasApproxFunc()       ? Intrinsic::nvvm_rsqrt_approx_ftz_f
                                                          : Intrinsic::nvvm_rsqrt_approx_f;
  return build.CreateIntrinsic(form, {call.getArgOperand(0)});
}

/// libdevice's sine shares nothing with its cosine, and brings its code for huge angles to every
/// call.
void inline_sine(IntrinsicInst &call) {
  const Intrinsic::ID id = call.getIntrinsicID();
  if (!is_contained({Intrinsic::sin, Intrinsic::cos}, id) || !call.getType()->isFloatTy() ||
      call.hasApproxFunc())
    return;
  const StringRef name = id == Intrinsic::sin ? "sin" : "cos";
  CallInst *far = spell_out_by_quarters(call, id == Intrinsic::cos);
  IRBuilder<> build(far);
  auto *rare = cast<CallInst>(call_libdevice(build, name, far->getType(), far->getArgOperand(0)));
  rare->setIsNoInline();
  replace(*far, rare);
}

/// libdevice's `sincos` reduces the angle once, and reads no table of coefficients.
void pair_double_sines(Function &entry) {
  MapVector<std::pair<Value *, BasicBlock *>, SmallVector<IntrinsicInst *, 2>> by_angle;
  for (IntrinsicInst *call : instructions_of<IntrinsicInst>(entry))
    if (is_contained({Intrinsic::sin, Intrinsic::cos}, call->getIntrinsicID()) &&
        call->getType()->isDoubleTy())
      by_angle[{call->getArgOperand(0), call->getParent()}].push_back(call);
  for (const auto &[where, calls] : by_angle) {
    if (calls.front()->getIntrinsicID() == calls.back()->getIntrinsicID()) continue;
    IRBuilder<> build(calls.front()), at_start(&entry.front(), entry.front().begin());
    Value *const sine = at_start.CreateAlloca(build.getDoubleTy());
    Value *const cosine = at_start.CreateAlloca(build.getDoubleTy());
    call_libdevice(build, "sincos", build.getVoidTy(),
                   {calls.front()->getArgOperand(0), sine, cosine});
    Value *const results[] = {build.CreateLoad(build.getDoubleTy(), sine),
                              build.CreateLoad(build.getDoubleTy(), cosine)};
    for (IntrinsicInst *call : calls)
      replace(*call, results[call->getIntrinsicID() == Intrinsic::cos]);
  }
}

/// Adding a half cannot round up to the next integer if the sum is rounded towards zero. LLVM's own
/// code takes twice as long.
void shorten_round(IntrinsicInst &call) {
  Type *const type = call.getType();
  if (call.getIntrinsicID() != Intrinsic::round || !(type->isFloatTy() || type->isDoubleTy()))
    return;
  IRBuilder<> build(&call);
  Value *const x = call.getArgOperand(0);
  Value *const sum =
      build.CreateIntrinsic(type->isFloatTy() ? Intrinsic::nvvm_add_rz_f : Intrinsic::nvvm_add_rz_d,
                            {x, build.CreateCopySign(ConstantFP::get(type, 0.5), x)});
  replace(call, build.CreateUnaryIntrinsic(Intrinsic::trunc, sum));
}

} // namespace

void prefer_math_intrinsics(Function &kernel) {
  for (CallInst *call : instructions_of<CallInst>(kernel)) {
    IRBuilder<> build(call);
    if (call->getType()->isFloatingPointTy() && kernel::builtin_called_by(*call))
      replace(*call, reciprocal_root(build, *call));
  }
  settle_contraction(kernel, true);
  name_math_by_intrinsics(kernel);
}

void lower_math(Function &entry) {
  pair_double_sines(entry);
  for (IntrinsicInst *call : instructions_of<IntrinsicInst>(entry)) inline_sine(*call);
  for (IntrinsicInst *call : instructions_of<IntrinsicInst>(entry)) shorten_round(*call);
  call_math_library(entry, {call_libdevice, approximation});
}

} // namespace sheaf::targets::ptx
