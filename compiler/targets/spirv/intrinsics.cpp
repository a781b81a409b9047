// Intrinsics: spells out the intrinsics that SPIR-V has no instruction for, and drops the hints.
//
// The back end would crash on some intrinsics and turn others into functions of its own, which need
// extensions. Division and conversion of integers wider than 64 bits are spelt out here too.
//
// Needs:  math lowered and composites split.
// Leaves: no intrinsic that takes or gives an integer of an illegal width.
#include "compiler/targets/common/int128.hpp"
#include "compiler/targets/spirv/instructions.hpp"
#include "compiler/targets/spirv/steps.hpp"

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/IntegerDivision.h>

using namespace llvm;

namespace sheaf::targets::spirv {
namespace {

class expander : IRBuilder<> {
public:
  explicit expander(IntrinsicInst &call)
      : IRBuilder<>(&call), m_call(call), m_type(call.getType()) {}

  void run() {
    if (auto *checked = dyn_cast<WithOverflowInst>(&m_call)) {
      Value *exact = exact_result(*checked), *result = CreateTrunc(exact, argument(0)->getType());
      return replace_results(
          m_call,
          {result,
           CreateICmpNE(CreateIntCast(result, exact->getType(), checked->isSigned()), exact)});
    }
    if (m_type->isVoidTy() && is_hint()) return replace(m_call, nullptr);
    if (Value *value = of_any_type()) return replace(m_call, value);
    if (m_type->isIntegerTy() && (!is_legal_scalar(m_type) || bits() == 1))
      if (Value *value = of_illegal_width()) replace(m_call, value);
  }

private:
  Value *argument(unsigned index) const { return m_call.getArgOperand(index); }
  unsigned bits() const { return m_type->getIntegerBitWidth(); }
  Value *number(std::uint64_t value) { return getInt(APInt(64, value).zextOrTrunc(bits())); }

  bool is_hint() const {
    return m_call.isAssumeLikeIntrinsic() ||
           is_contained({Intrinsic::prefetch, Intrinsic::donothing, Intrinsic::debugtrap,
                         Intrinsic::fake_use},
                        m_call.getIntrinsicID());
  }

  Value *of_any_type() {
    // Intel's CPU driver takes the result of `u_min` and its kin to differ between work-items.
    if (const auto *pick = dyn_cast<MinMaxIntrinsic>(&m_call))
      return choose(pick->getPredicate(), argument(0), argument(1));
    switch (const Intrinsic::ID id = m_call.getIntrinsicID()) {
    case Intrinsic::invariant_start: return PoisonValue::get(m_type);
    case Intrinsic::annotation:
    case Intrinsic::ptr_annotation:
    case Intrinsic::launder_invariant_group:
    case Intrinsic::strip_invariant_group:
    case Intrinsic::arithmetic_fence:
    case Intrinsic::canonicalize: return argument(0);
    case Intrinsic::fmuladd: return CreateFMA(argument(0), argument(1), argument(2));
    case Intrinsic::minimum:
    case Intrinsic::minimumnum: return extremum(true, id == Intrinsic::minimum);
    case Intrinsic::maximum:
    case Intrinsic::maximumnum: return extremum(false, id == Intrinsic::maximum);
    case Intrinsic::is_fpclass: return is_in_class();
    case Intrinsic::fptosi_sat:
    case Intrinsic::fptoui_sat: return saturating_conversion(id == Intrinsic::fptosi_sat);
    case Intrinsic::bswap: return reversed(8);
    case Intrinsic::bitreverse: return reversed(1);
    case Intrinsic::fshl:
    case Intrinsic::fshr: return funnel_shift(id == Intrinsic::fshl);
    case Intrinsic::scmp:
    case Intrinsic::ucmp: return three_way(cast<CmpIntrinsic>(m_call));
    case Intrinsic::ptrmask: {
      Value *address = CreatePtrToInt(argument(0), argument(1)->getType());
      return CreatePtrAdd(argument(0), CreateSub(CreateAnd(address, argument(1)), address));
    }
    default: return nullptr;
    }
  }

  Value *of_illegal_width() {
    if (auto *saturating = dyn_cast<SaturatingInst>(&m_call)) return saturated(*saturating);
    switch (m_call.getIntrinsicID()) {
    case Intrinsic::abs: return choose(CmpInst::ICMP_SGT, argument(0), CreateNeg(argument(0)));
    case Intrinsic::ctpop:
    case Intrinsic::ctlz:
    case Intrinsic::cttz: return count_by_words();
    default: return nullptr;
    }
  }

  Value *choose(CmpInst::Predicate predicate, Value *a, Value *b) {
    return CreateSelect(CreateCmp(predicate, a, b), a, b);
  }

  /// Computes the operation in twice the width, where it cannot overflow.
  Value *exact_result(BinaryOpIntrinsic &operation) {
    Type *wide = getIntNTy(2 * std::max(argument(0)->getType()->getIntegerBitWidth(), 2U));
    Value *left = CreateIntCast(argument(0), wide, operation.isSigned());
    return CreateBinOp(operation.getBinaryOp(), left,
                       CreateIntCast(argument(1), wide, operation.isSigned()));
  }

  Value *saturated(SaturatingInst &operation) {
    Value *value = exact_result(operation);
    for (const bool top : {false, true}) {
      Value *limit = CreateIntCast(getInt(integer_limit(operation.isSigned(), top)),
                                   value->getType(), operation.isSigned());
      value = choose(top ? CmpInst::ICMP_SLT : CmpInst::ICMP_SGT, value, limit);
    }
    return CreateTrunc(value, m_type);
  }

  APInt integer_limit(bool is_signed, bool top) const {
    const APInt least = is_signed ? APInt::getSignedMinValue(bits()) : APInt::getZero(bits());
    return top ? ~least : least;
  }

  Value *saturating_conversion(bool is_signed) {
    Value *real = argument(0);
    Value *result = is_signed ? CreateFPToSI(real, m_type) : CreateFPToUI(real, m_type);
    for (const bool top : {false, true}) {
      const APInt limit = integer_limit(is_signed, top);
      APFloat edge(real->getType()->getFltSemantics());
      edge.convertFromAPInt(limit, is_signed, RoundingMode::TowardZero);
      Value *beyond = CreateFCmp(top ? CmpInst::FCMP_OGT : CmpInst::FCMP_OLT, real,
                                 ConstantFP::get(getContext(), edge));
      result = CreateSelect(beyond, getInt(limit), result);
    }
    return CreateSelect(CreateFCmpUNO(real, real), number(0), result);
  }

  Value *three_way(CmpIntrinsic &comparison) {
    Value *above =
        CreateZExt(CreateICmp(comparison.getGTPredicate(), argument(0), argument(1)), m_type);
    return CreateSub(
        above,
        CreateZExt(CreateICmp(comparison.getLTPredicate(), argument(0), argument(1)), m_type));
  }

  Value *funnel_shift(bool left) {
    Value *distance = isPowerOf2_32(bits()) ? CreateAnd(argument(2), number(bits() - 1))
                                            : CreateURem(argument(2), number(bits()));
    Value *rest = CreateSub(number(bits()), distance);
    Value *high = CreateShl(argument(0), left ? distance : rest);
    Value *both = CreateOr(high, CreateLShr(argument(1), left ? rest : distance));
    return CreateSelect(CreateIsNull(distance), argument(left ? 0 : 1), both);
  }

  /// Swaps the halves, then the halves of each half, down to pieces of `unit` bits.
  Value *reversed(unsigned unit) {
    const unsigned width = bit_ceil(bits());
    Value *value = CreateZExt(argument(0), getIntNTy(width));
    for (unsigned half = width / 2; half >= unit; half /= 2) {
      const APInt low = APInt::getSplat(width, APInt::getLowBitsSet(2 * half, half));
      Value *raised = CreateShl(CreateAnd(value, low), half);
      value = CreateOr(raised, CreateAnd(CreateLShr(value, half), low));
    }
    return CreateTrunc(CreateLShr(value, width - bits()), m_type);
  }

  Value *count_by_words() {
    const Intrinsic::ID id = m_call.getIntrinsicID();
    Value *count = getInt64(id == Intrinsic::ctpop ? 0 : bits());
    const unsigned words = divideCeil(bits(), 64);
    // The last word that is not zero decides.
    for (unsigned step = 0; step < words; ++step) {
      const unsigned start = 64 * (id == Intrinsic::cttz ? words - 1 - step : step);
      Value *word = CreateZExtOrTrunc(CreateLShr(argument(0), start), getInt64Ty());
      if (id == Intrinsic::ctpop) {
        count = CreateAdd(count, CreateUnaryIntrinsic(id, word));
        continue;
      }
      const std::uint64_t passed =
          id == Intrinsic::cttz ? start : std::uint64_t{bits()} - start - 64;
      Value *here = CreateAdd(CreateBinaryIntrinsic(id, word, getFalse()), getInt64(passed));
      count = CreateSelect(CreateIsNull(word), count, here);
    }
    return CreateZExtOrTrunc(count, m_type);
  }

  Value *bits_of(Value *real) {
    return CreateBitCast(real, getIntNTy(real->getType()->getScalarSizeInBits()));
  }

  /// Unlike `fmin`, these intrinsics put -0 below +0.
  Value *extremum(bool least, bool keeps_nan) {
    Value *a = argument(0), *b = argument(1), *a_bits = bits_of(a);
    Value *tie = CreateBitCast(
        CreateBinOp(least ? Instruction::Or : Instruction::And, a_bits, bits_of(b)), m_type);
    Value *result = least ? CreateMinNum(a, b) : CreateMaxNum(a, b);
    result = CreateSelect(CreateFCmpOEQ(a, b), tie, result);
    return keeps_nan ? CreateSelect(CreateFCmpUNO(a, b), ConstantFP::getQNaN(m_type), result)
                     : result;
  }

  /// Each class is a run of magnitudes.
  Value *is_in_class() {
    const auto wanted = static_cast<FPClassTest>(cast<ConstantInt>(argument(1))->getZExtValue());
    const fltSemantics &format = argument(0)->getType()->getFltSemantics();
    const APInt infinity = APFloat::getInf(format).bitcastToAPInt();
    const APInt zero = APInt::getZero(infinity.getBitWidth()),
                sign = APInt::getSignMask(infinity.getBitWidth());
    const std::pair<FPClassTest, APInt> starts[] = {
        {fcZero, zero},
        {fcSubnormal, zero + 1},
        {fcNormal, APFloat::getSmallestNormalized(format).bitcastToAPInt()},
        {fcInf, infinity},
        {fcSNan, infinity + 1},
        {fcQNan, APFloat::getQNaN(format).bitcastToAPInt()},
        {fcNone, sign}};

    Value *pattern = bits_of(argument(0)), *magnitude = CreateAnd(pattern, ~sign),
          *result = getFalse();
    for (const auto [run, next] : zip(starts, drop_begin(starts))) {
      const FPClassTest chosen = wanted & run.first;
      if (chosen == fcNone) continue;
      Value *tested = chosen == run.first ? magnitude : pattern;
      const APInt start =
          chosen != run.first && (chosen & fcNegative) ? run.second | sign : run.second;
      result = CreateOr(
          CreateICmpULT(CreateSub(tested, getInt(start)), getInt(next.second - run.second)),
          result);
    }
    return result;
  }

  IntrinsicInst &m_call;
  Type *m_type;
};

void expand_wide_divisions(Function &entry) {
  for (BinaryOperator *operation : instructions_of<BinaryOperator>(entry)) {
    if (!operation->isIntDivRem() || operation->getType()->getIntegerBitWidth() <= 64) continue;
    if (is_contained({Instruction::SDiv, Instruction::UDiv}, operation->getOpcode()))
      expandDivision(operation);
    else
      expandRemainder(operation);
  }
}

} // namespace

void expand_intrinsics(Function &entry) {
  // Each of these steps can make work for the next.
  for (IntrinsicInst *call : instructions_of<IntrinsicInst>(entry)) expander(*call).run();
  expand_wide_divisions(entry);
  expand_int128_conversions(entry);
  for (IntrinsicInst *call : instructions_of<IntrinsicInst>(entry)) expander(*call).run();
}

} // namespace sheaf::targets::spirv
