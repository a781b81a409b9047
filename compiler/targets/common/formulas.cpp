#include "compiler/targets/common/formulas.hpp"

#include "compiler/targets/common/rewriting.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include <cmath>
#include <numbers>

using namespace llvm;

namespace sheaf::targets {
namespace {

class formula_builder : public IRBuilder<> {
public:
  /// Computes in `real`, as accurately as the type of `call` needs.
  formula_builder(CallInst &call, Type *real, bool has_ldexp = false)
      : IRBuilder<>(&call), has_ldexp(has_ldexp), m_real(real), m_is_float(real->isFloatTy()),
        m_for_float(call.getType()->isFloatTy()), m_integer(getIntNTy(m_is_float ? 32 : 64)),
        m_fraction_bits(m_is_float ? 23 : 52), m_bias(m_is_float ? 127 : 1023) {}

  /// exp(x) = 2^n exp(r), with |r| at most ln(2) / 2. `x_rest` is what `x` has lost by rounding.
  Value *exp(Value *x, Value *x_rest = nullptr) {
    // Beyond this the result is 0 or infinite anyway. A NaN fails both tests and stays.
    const double limit = (m_bias + m_fraction_bits + 2) * std::numbers::ln2;
    if (x_rest) x_rest = CreateSelect(exceeds(x, limit), real(0), x_rest);
    x = CreateSelect(CreateFCmpOLT(real(limit), x), real(limit), x);
    x = CreateSelect(CreateFCmpOGT(real(-limit), x), real(-limit), x);

    // Adding this constant rounds to an integer, and leaves that integer in the low bits.
    Value *rounder = real(std::ldexp(1.5, m_fraction_bits));
    Value *rounded = fma(x, real(std::numbers::log2e), rounder);
    Value *minus_n = CreateFSub(rounder, rounded);
    Value *r = fma(minus_n, ln2_rest(), fma(minus_n, ln2(), x));
    if (x_rest) r = CreateFAdd(r, x_rest);
    Value *result = series(r, m_for_float ? 8 : 14, [](int k) { return 1 / std::tgamma(k + 1); });

    if (has_ldexp)
      return CreateLdexp(result,
                         CreateTrunc(CreateSub(bits(rounded), bits(rounder)), getInt32Ty()));
    // Scales by two factors, since 2^n itself may be out of range where the result is not.
    Value *exponents = CreateAdd(bits(rounded), CreateSub(integer(2 * m_bias), bits(rounder)));
    Value *half = CreateLShr(exponents, 1);
    for (Value *exponent : {half, CreateSub(exponents, half)})
      result = CreateFMul(result, CreateBitCast(CreateShl(exponent, m_fraction_bits), m_real));
    return result;
  }

  /// log(2^n (1 + f)) = n ln(2) + 2 atanh(s), with s = f / (2 + f) and 1 + f near 1.
  Value *log(Value *x) {
    const auto [n, f] = split(x);
    // 2s = f - sf, so the leading term is exact and the rounding of s weighs little.
    Value *s = CreateFDiv(f, CreateFAdd(f, real(2)));
    Value *square = CreateFMul(s, s);
    Value *tail = series(square,
                         m_is_float    ? 4
                         : m_for_float ? 5
                                       : 10,
                         [](int k) { return 2.0 / (2 * k + 3); });
    Value *rest = fma(s, fma(square, tail, CreateFNeg(f)), fma(n, ln2_rest(), f));

    return unless_special_log(x, fma(n, ln2(), rest));
  }

  Value *pow(Value *x, Value *y) {
    const auto has_fraction = [&](Value *number) {
      return CreateFCmpUNE(CreateUnaryIntrinsic(Intrinsic::trunc, number), number);
    };
    Value *size = CreateUnaryIntrinsic(Intrinsic::fabs, x);
    const two_parts logarithm = fine_log(size), power = product(logarithm.high, y);
    Value *result = exp(power.high, fma(logarithm.low, y, power.low));
    result =
        CreateSelect(CreateAnd(CreateFCmpOEQ(size, real(1)), CreateFCmpORD(y, y)), real(1), result);

    Value *is_fractional = has_fraction(y);
    Value *is_odd = CreateAnd(CreateNot(is_fractional), has_fraction(CreateFMul(y, real(0.5))));
    result = CreateSelect(is_odd, CreateCopySign(result, x), result);
    Value *is_negative = CreateAnd(CreateFCmpOLT(x, real(0)), CreateFCmpOGT(x, real(-INFINITY)));
    result = CreateSelect(CreateAnd(is_negative, is_fractional), real(NAN), result);
    return CreateSelect(CreateOr(CreateFCmpOEQ(x, real(1)), CreateFCmpOEQ(y, real(0))), real(1),
                        result);
  }

  /// For floats: erf(x) / x, interpolated at Chebyshev's nodes in t = (x^2 - 4) / (x^2 + 6).
  Value *erf(Value *x) {
    constexpr double terms[] = {0.497661144,   -0.596242487, 0.392539471,  -0.248088196,
                                -0.0300591979, 0.0892708004, 0.0131918471, -0.0540261231,
                                -0.0340406224, 0.0110893976, 0.0140362177};
    constexpr double rounds_to_one = 3.92;
    Value *t = CreateFDiv(fma(x, x, real(-4)), fma(x, x, real(6)));
    Value *result = CreateFMul(x, series(t, std::size(terms), [&](int k) { return terms[k]; }));
    Value *is_one = CreateOr(exceeds(x, rounds_to_one), exceeds(result, 1));
    return CreateSelect(is_one, CreateCopySign(real(1), x), result);
  }

  /// For floats: x = n pi + r for a sine, and (n - 1/2) pi + r for a cosine, which are then both
  /// (-1)^n sin(r).
  Value *sine(CallInst &call, bool is_cosine) {
    Value *x = call.getArgOperand(0);
    Value *size = CreateUnaryIntrinsic(Intrinsic::fabs, x);
    Value *rounder = real(std::ldexp(1.5, m_fraction_bits));
    Value *turns = fma(size, real(std::numbers::inv_pi), real(is_cosine ? 0.5 : 0));
    Value *rounded = CreateFAdd(turns, rounder);
    Value *minus_n = CreateFSub(rounder, rounded);
    if (is_cosine) minus_n = CreateFAdd(minus_n, real(0.5));
    Value *r = size;
    for (const double part : {0x1.921fb6p1, -0x1.777a5cp-24, -0x1.ee59dap-49})
      r = fma(minus_n, real(part), r);

    Value *square = CreateFMul(r, r);
    Value *tail =
        series(square, 6, [](int k) { return (k % 2 ? 1 : -1) / std::tgamma(2 * k + 4); });
    Value *sign = CreateShl(bits(rounded), 31);
    if (!is_cosine) sign = CreateXor(sign, CreateAnd(bits(x), 1U << 31));
    Value *near = CreateBitCast(CreateXor(bits(fma(CreateFMul(r, square), tail, r)), sign), m_real);
    // The series ends a unit short of 1, and the cosine of zero has to be exact.
    if (is_cosine) near = CreateSelect(CreateFCmpOLT(size, real(0x1p-12)), real(1), near);
    return unless_far(call, near);
  }

  /// For floats: x = n pi/2 + r. Both series are summed, so an angle's sine and cosine share all
  /// but the last steps. They are interpolated at Chebyshev's nodes in r^2.
  Value *sine_by_quarters(CallInst &call, bool is_cosine) {
    constexpr double odd[] = {-0.166666646, 0.00833273416, -0.000195848606};
    constexpr double even[] = {1, -0.5, 0.0416666501, -0.00138875578, 2.4459749e-05};
    Value *r = call.getArgOperand(0);
    Value *rounder = real(std::ldexp(1.5, m_fraction_bits));
    Value *rounded = fma(r, real(2 * std::numbers::inv_pi), rounder);
    Value *n = CreateFSub(rounded, rounder);
    // The parts have one sign, and the cube is never -0, so that the sine of -0 is -0.
    for (const double part : {0x1.921fb4p0, 0x1.4442dp-24, 0x1.84698ap-48})
      r = fma(n, real(-part), r);
    Value *square = CreateFMul(r, r);
    Value *tail = series(square, std::size(odd), [&](int k) { return odd[k]; });
    Value *sine = fma(fma(r, square, real(0)), tail, r);
    Value *cosine = series(square, std::size(even), [&](int k) { return even[k]; });

    Value *is_odd = CreateTrunc(bits(rounded), getInt1Ty());
    if (is_cosine) std::swap(sine, cosine);
    Value *quarters = CreateAdd(bits(rounded), integer(is_cosine));
    Value *sign = CreateAnd(CreateShl(quarters, 30), 1U << 31);
    return unless_far(
        call, CreateBitCast(CreateXor(bits(CreateSelect(is_odd, cosine, sine)), sign), m_real));
  }

  /// A rounded quotient is at most 1 too large, and then what remains is still exact.
  Value *fmod(CallInst &call) {
    Value *x = call.getArgOperand(0);
    Value *size = CreateUnaryIntrinsic(Intrinsic::fabs, x);
    Value *step = CreateUnaryIntrinsic(Intrinsic::fabs, call.getArgOperand(1));
    Value *steps = CreateUnaryIntrinsic(Intrinsic::trunc, CreateFDiv(size, step));
    Value *rest = fma(CreateFNeg(steps), step, size);
    rest = CreateSelect(CreateFCmpOLT(rest, real(0)), CreateFAdd(rest, step), rest);
    Value *near = CreateCopySign(rest, x);
    Value *is_inexact = CreateFCmpUGE(steps, real(std::ldexp(1.0, m_fraction_bits)));
    return unless(CreateOr(is_inexact, CreateFCmpUNO(rest, rest)), call, near);
  }

  /// Whatever the quotient, a rest of less than half the divisor is the right one.
  Value *remainder(CallInst &call) {
    Value *x = call.getArgOperand(0), *y = call.getArgOperand(1);
    Value *steps = CreateUnaryIntrinsic(Intrinsic::roundeven, CreateFDiv(x, y));
    Value *rest = fma(CreateFNeg(steps), y, x);
    Value *near = CreateSelect(CreateFCmpOEQ(rest, real(0)), CreateCopySign(real(0), x), rest);
    Value *twice = CreateUnaryIntrinsic(Intrinsic::fabs, CreateFAdd(rest, rest));
    return unless(CreateFCmpUGE(twice, CreateUnaryIntrinsic(Intrinsic::fabs, y)), call, near);
  }

  /// The library still gets the rare angles that three floats of pi cannot reduce.
  Value *unless_far(CallInst &call, Value *near) {
    constexpr double largest_angle = 0x1p16;
    return unless(exceeds(call.getArgOperand(0), largest_angle), call, near);
  }

  Value *unless(Value *is_far, CallInst &call, Value *near) {
    BasicBlock *before = GetInsertBlock();
    Instruction *end = SplitBlockAndInsertIfThen(
        is_far, &call, false, MDBuilder(getContext()).createUnlikelyBranchWeights());
    SetInsertPoint(end);
    far = Insert(cast<CallInst>(call.clone()));
    far->addFnAttr(Attribute::Cold);
    // If the compiler computed it, the result would depend on what the optimiser finds constant.
    far->addFnAttr(Attribute::NoBuiltin);
    SetInsertPoint(&call);
    PHINode *either = CreatePHI(m_real, 2);
    either->addIncoming(near, before);
    either->addIncoming(far, end->getParent());
    return either;
  }

  // The next three formulas take floats and compute in double, since a factor would magnify a
  // float's rounding.

  Value *exp10(Value *x) {
    Value *power = CreateFMul(CreateFPExt(x, m_real), real(std::numbers::ln10));
    return CreateFPTrunc(exp(power), x->getType());
  }

  Value *cbrt(Value *x) {
    Value *logarithm = log(CreateFPExt(CreateUnaryIntrinsic(Intrinsic::fabs, x), m_real));
    return CreateCopySign(CreateFPTrunc(exp(CreateFMul(logarithm, real(1.0 / 3))), x->getType()),
                          x);
  }

  Value *log10(Value *x) {
    Value *logarithm = log(CreateFPExt(x, m_real));
    return CreateFPTrunc(CreateFMul(logarithm, real(std::numbers::log10e)), x->getType());
  }

  const bool has_ldexp;
  CallInst *far = nullptr;

private:
  /// x = 2^n (1 + f), with 1 + f within a factor of sqrt(2) of 1. Returns n and f.
  std::pair<Value *, Value *> split(Value *x) {
    const double shifter = std::ldexp(1.0, m_fraction_bits);
    Value *is_tiny = CreateFCmpOLT(x, real(std::ldexp(1.0, 1 - m_bias)));
    Value *normal = CreateSelect(is_tiny, CreateFMul(x, real(shifter)), x);
    Value *lowest = bits(real(std::numbers::sqrt2 / 2));
    Value *centred = CreateAdd(bits(normal), CreateSub(bits(real(1)), lowest));
    Value *fraction = CreateAnd(centred, (std::uint64_t{1} << m_fraction_bits) - 1);
    Value *f = CreateFSub(CreateBitCast(CreateAdd(fraction, lowest), m_real), real(1));

    Value *exponent = CreateOr(CreateLShr(centred, m_fraction_bits), bits(real(shifter)));
    Value *excess =
        CreateSelect(is_tiny, real(shifter + m_bias + m_fraction_bits), real(shifter + m_bias));
    Value *n = CreateFSub(CreateBitCast(exponent, m_real), excess);
    return {n, f};
  }

  /// The special results are computed beside the series, so that only one select has to wait for
  /// the series.
  Value *unless_special_log(Value *x, Value *logarithm) {
    Value *at_or_below_zero = CreateSelect(CreateFCmpOEQ(x, real(0)), real(-INFINITY), real(NAN));
    Value *special = CreateSelect(CreateFCmpOLE(x, real(0)), at_or_below_zero, x);
    Value *is_usual = CreateAnd(CreateFCmpOGT(x, real(0)), CreateFCmpOLT(x, real(INFINITY)));
    return CreateSelect(is_usual, logarithm, special);
  }

  /// A rounded number, and what the rounding has lost.
  struct two_parts {
    Value *high, *low;
  };
  two_parts product(Value *a, Value *b) {
    Value *high = CreateFMul(a, b);
    return {high, fma(a, b, CreateFNeg(high))};
  }
  /// `large` is zero, or no smaller than `small`.
  two_parts sum(Value *large, Value *small) {
    Value *high = CreateFAdd(large, small);
    return {high, CreateFSub(small, CreateFSub(high, large))};
  }

  /// The series of `log`, to the further bits that a large exponent would magnify.
  two_parts fine_log(Value *x) {
    const auto [n, f] = split(x);
    const two_parts divisor = sum(real(2), f);
    Value *inverse = CreateFDiv(real(2), divisor.high), *s2 = CreateFMul(f, inverse);
    // s2 is 2s, and the series is s2 + s2^3 / 12 + s2^5 / 80 and so on.
    Value *minus_s = CreateFMul(s2, real(-0.5));
    Value *s2_rest = CreateFMul(fma(minus_s, divisor.low, fma(minus_s, divisor.high, f)), inverse);
    const auto term = [](int k) { return std::ldexp(1.0 / (2 * k + 3), -2 * k - 2); };

    // Its product with n is exact.
    const double short_ln2 = m_is_float ? 0x1.62e4p-1 : 0x1.62e42fefa38p-1;
    const double ln2_beyond = (std::numbers::ln2 - short_ln2) + 2.3190468138462996e-17;
    two_parts total = sum(CreateFMul(n, real(short_ln2)), s2);
    Value *rest = CreateFAdd(total.low, s2_rest);
    const two_parts square = product(s2, s2), cube = product(square.high, s2);
    if (m_is_float) {
      rest = fma(cube.high, series(square.high, 5, term), rest);
    } else {
      constexpr double twelfth_rest = 4.625929269271485e-18;
      const two_parts twelfth = product(cube.high, real(term(0)));
      Value *cube_rest =
          fma(square.low, s2, fma(CreateFMul(square.high, real(3)), s2_rest, cube.low));
      Value *later = series(square.high, 10, [&](int k) { return term(k + 1); });
      total = sum(total.high, twelfth.high);
      rest = CreateFAdd(CreateFAdd(rest, total.low), fma(cube_rest, real(term(0)), twelfth.low));
      rest = fma(cube.high, fma(square.high, later, real(twelfth_rest)), rest);
    }
    total = sum(total.high, fma(n, real(ln2_beyond), rest));
    return {unless_special_log(x, total.high), total.low};
  }

  /// Terms go in pairs, which halves the latency. In a long series the first two terms are added
  /// singly, because they decide the rounding.
  Value *series(Value *x, int terms, function_ref<double(int)> coefficient) {
    Value *sum = real(coefficient(terms - 1));
    int k = terms - 2;
    if (terms == 4)
      return fma(fma(sum, x, real(coefficient(2))), CreateFMul(x, x),
                 fma(real(coefficient(1)), x, real(coefficient(0))));
    if (terms >= 6) {
      if (terms % 2 == 0) sum = fma(sum, x, real(coefficient(k--)));
      for (Value *square = CreateFMul(x, x); k >= 3; k -= 2)
        sum = fma(sum, square, fma(real(coefficient(k)), x, real(coefficient(k - 1))));
    }
    for (; k >= 0; --k) sum = fma(sum, x, real(coefficient(k)));
    return sum;
  }

  Value *exceeds(Value *x, double limit) {
    return CreateFCmpOGT(CreateUnaryIntrinsic(Intrinsic::fabs, x), real(limit));
  }

  Value *ln2() { return real(std::numbers::ln2); }
  /// The error of rounding ln(2) to `ln2()`.
  Value *ln2_rest() {
    return real(m_is_float ? std::numbers::ln2 - std::numbers::ln2_v<float>
                           : 2.3190468138462996e-17);
  }

  Value *fma(Value *a, Value *b, Value *c) { return CreateFMA(a, b, c); }
  Value *real(double value) { return ConstantFP::get(m_real, value); }
  Value *integer(std::uint64_t value) { return ConstantInt::get(m_integer, value); }
  Value *bits(Value *number) { return CreateBitCast(number, m_integer); }

  Type *m_real;
  bool m_is_float;
  bool m_for_float;
  Type *m_integer;
  int m_fraction_bits;
  int m_bias;
};

/// Null if the call stays.
Value *formula_for(formula_builder &own, CallInst &call, StringRef name) {
  Value *x = call.getArgOperand(0);
  if (name == "exp") return own.exp(x);
  if (name == "log") return own.log(x);
  if (name == "pow") return own.pow(x, call.getArgOperand(1));
  if (name == "fmod") return own.fmod(call);
  if (name == "remainder") return own.remainder(call);
  if (!call.getType()->isFloatTy()) return nullptr;
  if (name == "erf") return own.erf(x);
  if (name == "sin" || name == "cos") return own.sine(call, name == "cos");

  formula_builder wide(call, Type::getDoubleTy(call.getContext()), own.has_ldexp);
  if (name == "cbrt") return wide.cbrt(x);
  if (name == "exp10") return wide.exp10(x);
  return name == "log10" ? wide.log10(x) : nullptr;
}

} // namespace

CallInst *spell_out(CallInst &call, StringRef name, bool has_ldexp) {
  formula_builder own(call, call.getType(), has_ldexp);
  if (Value *result = formula_for(own, call, name)) replace(call, result);
  return own.far;
}

CallInst *spell_out_by_quarters(CallInst &call, bool is_cosine) {
  formula_builder own(call, call.getType());
  replace(call, own.sine_by_quarters(call, is_cosine));
  return own.far;
}

} // namespace sheaf::targets
