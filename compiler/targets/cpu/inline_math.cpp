// Spells out `exp`, `log`, `pow`, `fmod` and `remainder`, and `cbrt`, `exp10`, `log10`, `erf`,
// `sin` and `cos` of floats, so that they vectorise like any other arithmetic. The formulas use no
// tables, and branch only for huge angles and quotients. A call would spill every vector register,
// and several of libmvec's functions are outside SYCL's limits.
//
// Needs: fused multiply-add. The exponentials and logarithms are within 2 ULP.
#include "compiler/spmd/slice.hpp"
#include "compiler/targets/common/fast_math.hpp"
#include "compiler/targets/common/formulas.hpp"
#include "compiler/targets/common/math.hpp"
#include "compiler/targets/common/rewriting.hpp"
#include "compiler/targets/cpu/steps.hpp"
#include "compiler/targets/cpu/vector_math.hpp"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicsX86.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;

namespace sheaf::targets::cpu {
namespace {

/// 1 / sqrt(x), a register at a time: to 14 bits with 16 lanes, and to 11 bits with 8.
Value *estimate_root(IRBuilder<> &b, Value *x, unsigned lanes) {
  SmallVector<Value *> parts;
  for (unsigned first = 0; first < cast<FixedVectorType>(x->getType())->getNumElements();
       first += lanes) {
    Value *part = spmd::slice(b, x, first, lanes);
    parts.push_back(lanes == 8 ? b.CreateIntrinsic(Intrinsic::x86_avx_rsqrt_ps_256, {part})
                               : b.CreateIntrinsic(Intrinsic::x86_avx512_rsqrt14_ps_512,
                                                   {part, part, b.getInt16(0xffff)}));
  }
  return parts.size() == 1 ? parts.front() : concatenateVectors(b, parts);
}

Value *accurate_root(IRBuilder<> &b, Value *x, Value *guess) {
  Type *type = x->getType();
  Value *error = b.CreateFMA(b.CreateFNeg(b.CreateFMul(x, guess)), guess, ConstantFP::get(type, 1));
  Value *better = b.CreateFMA(b.CreateFMul(guess, ConstantFP::get(type, 0.5)), error, guess);
  // At zero and infinity the step gives a NaN, and the guess is exact.
  return b.CreateSelect(b.CreateFCmpORD(error, error), better, guess);
}

/// Whether `x` is squares added to a positive constant, as in a softened distance.
bool is_never_zero(Value *x) {
  using namespace PatternMatch;
  Value *factor = nullptr, *rest = nullptr;
  while (match(x, m_Intrinsic<Intrinsic::fma>(m_Value(factor), m_Deferred(factor), m_Value(rest))))
    x = rest;
  const APFloat *least = nullptr;
  return match(x, m_APFloat(least)) && least->isNormal() && !least->isNegative();
}

Value *quick_root(IRBuilder<> &b, Value *x, Value *guess) {
  Type *type = x->getType();
  Value *factor = b.CreateFMA(b.CreateFMul(x, guess), guess, ConstantFP::get(type, -3));
  // The factor is near -2. At zero and infinity it is a NaN, and any other negative factor keeps
  // the exact guess.
  Value *limit = ConstantFP::get(type, -1);
  if (!is_never_zero(x)) factor = b.CreateSelect(b.CreateFCmpOLT(factor, limit), factor, limit);
  return b.CreateFMul(b.CreateFMul(guess, ConstantFP::get(type, -0.5)), factor);
}

/// These would otherwise be called for one lane at a time.
bool is_only_in_own_library(const CallInst &call, StringRef name) {
  return name == "logb" || (name == "expm1" && call.getType()->isDoubleTy());
}

void call_for_remainders(Function &item) {
  for (BinaryOperator *each : instructions_of<BinaryOperator>(item)) {
    Type *const type = each->getType();
    if (each->getOpcode() != Instruction::FRem || !(type->isFloatTy() || type->isDoubleTy()))
      continue;
    replace(*each, &call_pure(*each, type->isFloatTy() ? "fmodf" : "fmod", type,
                              {each->getOperand(0), each->getOperand(1)}));
  }
}

/// `lround` and its kin. C leaves the result open where it does not fit.
void convert_after_rounding(CallInst &call) {
  StringRef name = call.getCalledOperand()->getName();
  if (name.consume_front("llvm.")) name = name.split('.').first;
  name.consume_back("f");
  const bool is_round = is_contained({"lround", "llround"}, name);
  if (!is_round && !is_contained({"lrint", "llrint"}, name)) return;
  IRBuilder<> b(&call);
  Value *whole =
      b.CreateUnaryIntrinsic(is_round ? Intrinsic::round : Intrinsic::rint, call.getArgOperand(0));
  replace(call, b.CreateFreeze(b.CreateFPToSI(whole, call.getType())));
}

/// The back end would do the same, and then narrow each lane by a call.
void widen_fused_halves(IntrinsicInst &call) {
  if (call.getIntrinsicID() != Intrinsic::fma || !call.getType()->isHalfTy()) return;
  IRBuilder<> b(&call);
  const auto wide = [&](unsigned index) {
    return b.CreateFPExt(call.getArgOperand(index), b.getDoubleTy());
  };
  Value *const first = wide(0), *const second = wide(1);
  Value *const product = b.CreateFMul(first, second);
  replace(call, b.CreateFPTrunc(b.CreateFAdd(product, wide(2)), b.getHalfTy()));
}

/// x86 has no instruction from `double` to `half`. The way through `float` would round twice, so
/// the bits that a `float` lacks first become one that shows whether any was set.
void narrow_through_float(FPTruncInst &narrowing) {
  if (!narrowing.getSrcTy()->isDoubleTy() || !narrowing.getDestTy()->isHalfTy()) return;
  constexpr std::uint64_t lost = (std::uint64_t{1} << 29) - 1;
  IRBuilder<> b(&narrowing);
  Value *const bits = b.CreateBitCast(narrowing.getOperand(0), b.getInt64Ty());
  Value *const carry = b.CreateAdd(b.CreateAnd(bits, lost), b.getInt64(lost));
  Value *const odd = b.CreateBitCast(b.CreateAnd(b.CreateOr(bits, carry), ~lost), b.getDoubleTy());
  replace(narrowing, b.CreateFPTrunc(b.CreateFPTrunc(odd, b.getFloatTy()), b.getHalfTy()));
}

} // namespace

void inline_math(Function &item, const processor &cpu) {
  for (CallInst *call : instructions_of<CallInst>(item)) convert_after_rounding(*call);
  call_for_remainders(item);
  if (!cpu.is_arm()) {
    for (IntrinsicInst *call : instructions_of<IntrinsicInst>(item)) widen_fused_halves(*call);
    for (FPTruncInst *each : instructions_of<FPTruncInst>(item)) narrow_through_float(*each);
  }
  // On Windows every `ldexp` becomes a call to Sheaf's library.
  const bool has_ldexp = cpu.level == 4 && !cpu.is_arm() && !cpu.host.isOSWindows();
  SmallVector<CallInst *> for_library;
  for (CallInst *call : instructions_of<CallInst>(item)) {
    const StringRef name = math_function_name(*call);
    if (name.empty() || call->arg_empty()) continue;
    const WeakVH is_left(call);
    spell_out(*call, name, has_ldexp);
    if (is_left &&
        (has_vector_form(*call) ? !has_libmvec(cpu) : is_only_in_own_library(*call, name)))
      for_library.push_back(call);
  }
  inline_own_math(for_library, cpu);
}

void estimate_reciprocal_roots(Function &item, const processor &cpu) {
  if (cpu.is_arm()) return;
  using namespace PatternMatch;
  for (Instruction &instruction : make_early_inc_range(instructions(item))) {
    Value *x = nullptr;
    const auto *type = dyn_cast<FixedVectorType>(instruction.getType());
    if (!type || !type->getElementType()->isFloatTy() || type->getNumElements() < 8 ||
        !match(&instruction, m_FDiv(m_FPOne(), m_Sqrt(m_Value(x)))))
      continue;
    const float ulps = cast<FPMathOperator>(instruction).getFPAccuracy();
    const unsigned lanes = cpu.level == 4 && type->getNumElements() >= 16 ? 16 : 8;
    if (ulps < (lanes == 16 ? 2 : quick_root_ulps)) continue;
    IRBuilder<> b(&instruction);
    Value *guess = estimate_root(b, x, lanes);
    replace(instruction,
            ulps < quick_root_ulps ? accurate_root(b, x, guess) : quick_root(b, x, guess));
  }
}

} // namespace sheaf::targets::cpu
