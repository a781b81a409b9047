#include "compiler/targets/common/math.hpp"

#include "compiler/kernel/verify.hpp"
#include "compiler/targets/common/rewriting.hpp"

#include <llvm/ADT/SmallVectorExtras.h>

#include <array>

using namespace llvm;

namespace sheaf::targets {
namespace {

struct math_row {
  /// The C name for `double`.
  StringLiteral name;
  Intrinsic::ID intrinsic;
  bool is_instruction = false;
};

constexpr math_row functions[] = {
    {"ceil", Intrinsic::ceil, true},   {"copysign", Intrinsic::copysign, true},
    {"fabs", Intrinsic::fabs, true},   {"floor", Intrinsic::floor, true},
    {"fma", Intrinsic::fma, true},     {"fmax", Intrinsic::maxnum, true},
    {"fmin", Intrinsic::minnum, true}, {"nearbyint", Intrinsic::nearbyint, true},
    {"rint", Intrinsic::rint, true},   {"round", Intrinsic::round, true},
    {"sqrt", Intrinsic::sqrt, true},   {"roundeven", Intrinsic::roundeven, true},
    {"trunc", Intrinsic::trunc, true}, {"acos", Intrinsic::acos},
    {"asin", Intrinsic::asin},         {"atan", Intrinsic::atan},
    {"atan2", Intrinsic::atan2},       {"cos", Intrinsic::cos},
    {"cosh", Intrinsic::cosh},         {"exp", Intrinsic::exp},
    {"exp10", Intrinsic::exp10},       {"exp2", Intrinsic::exp2},
    {"log", Intrinsic::log},           {"log10", Intrinsic::log10},
    {"log2", Intrinsic::log2},         {"pow", Intrinsic::pow},
    {"sin", Intrinsic::sin},           {"sinh", Intrinsic::sinh},
    {"tan", Intrinsic::tan},           {"tanh", Intrinsic::tanh},
};

const math_row *row_of(Intrinsic::ID id) {
  const auto *row = find_if(functions, [&](const auto &row) { return row.intrinsic == id; });
  return row == std::end(functions) ? nullptr : row;
}

/// Emits one function of `float` or `double`. A `half` is computed as a `float`.
class math_builder {
public:
  math_builder(Instruction &site, const math_library &library)
      : m_build(&site), m_library(library),
        m_operands(isa<CallInst>(site) ? cast<CallInst>(site).args() : site.operands()),
        m_approximate(isa<FPMathOperator>(site) && site.hasApproxFunc()) {}

  Value *intrinsic(Intrinsic::ID id, Type *result) {
    if (const math_row *row = row_of(id)) {
      promote();
      Value *value = m_approximate && real()->isFloatTy() ? approximation(id) : nullptr;
      return m_build.CreateFPCast(value ? value : library(row->name, real(), m_operands), result);
    }
    switch (id) {
    case Intrinsic::ldexp: return with_exponent("ldexp", result);
    case Intrinsic::powi: return with_exponent("powi", result);
    case Intrinsic::lround:
    case Intrinsic::llround: return to_integer(Intrinsic::round, result);
    case Intrinsic::lrint:
    case Intrinsic::llrint: return to_integer(Intrinsic::rint, result);
    case Intrinsic::frexp: return with_second_result("frexp", result);
    case Intrinsic::modf: return with_second_result("modf", result);
    default: return sine_and_cosine(result);
    }
  }

  /// The back end's own remainder is inexact.
  Value *remainder(Type *result) {
    promote();
    return m_build.CreateFPCast(library("fmod", real(), m_operands), result);
  }

  Value *c_function(StringRef name, Type *result) {
    if (name.starts_with("lrint") || name.starts_with("llrint"))
      return to_integer(Intrinsic::rint, result);
    if (name.starts_with("lround") || name.starts_with("llround"))
      return to_integer(Intrinsic::round, result);
    if (name.starts_with("scalbln")) return with_exponent("ldexp", result);
    if (name.ends_with("_r")) return log_gamma_with_sign();
    if (is_single_precision(m_operands)) name.consume_back("f");
    return library(name, result, m_operands);
  }

private:
  Type *real() const { return m_operands[0]->getType(); }
  Value *constant(double value) const { return ConstantFP::get(real(), value); }

  void promote() {
    for (Value *&operand : m_operands)
      if (operand->getType()->is16bitFPTy())
        operand = m_build.CreateFPExt(operand, m_build.getFloatTy());
  }

  Value *library(StringRef name, Type *result, ArrayRef<Value *> arguments) {
    return m_library.call(m_build, name, result, arguments);
  }

  Value *approximation(Intrinsic::ID id) {
    return m_library.approximation(m_build, id, m_operands);
  }

  Value *slot(Type *type) {
    Function &entry = *m_build.GetInsertBlock()->getParent();
    return IRBuilder<>(&entry.front().front()).CreateAlloca(type);
  }

  Value *pair(Type *type, Value *first, Value *second) {
    Value *both = PoisonValue::get(type);
    for (const auto [index, part] : enumerate(std::array{first, second})) {
      Type *field = type->getStructElementType(index);
      both = m_build.CreateInsertValue(both,
                                       field->isIntegerTy() ? m_build.CreateSExtOrTrunc(part, field)
                                                            : m_build.CreateFPCast(part, field),
                                       static_cast<unsigned>(index));
    }
    return both;
  }

  Value *to_integer(Intrinsic::ID rounding, Type *result) {
    return m_build.CreateFreeze(
        m_build.CreateFPToSI(m_build.CreateUnaryIntrinsic(rounding, m_operands[0]), result));
  }

  Value *with_exponent(StringRef name, Type *result) {
    promote();
    Value *exponent = m_operands[1];
    if (Type *type = exponent->getType(); type->getIntegerBitWidth() > 32) {
      exponent = m_build.CreateBinaryIntrinsic(Intrinsic::smax, exponent,
                                               ConstantInt::getSigned(type, INT32_MIN));
      exponent = m_build.CreateBinaryIntrinsic(Intrinsic::smin, exponent,
                                               ConstantInt::getSigned(type, INT32_MAX));
    }
    exponent = m_build.CreateSExtOrTrunc(exponent, m_build.getInt32Ty());
    return m_build.CreateFPCast(library(name, real(), {m_operands[0], exponent}), result);
  }

  Value *with_second_result(StringRef name, Type *result) {
    promote();
    Type *second = result->getStructElementType(1)->isIntegerTy() ? m_build.getInt32Ty() : real();
    Value *out = slot(second);
    Value *first = library(name, real(), {m_operands[0], out});
    return pair(result, first, m_build.CreateLoad(second, out));
  }

  Value *sine_and_cosine(Type *result) {
    promote();
    if (m_approximate && real()->isFloatTy()) {
      Value *sine = approximation(Intrinsic::sin);
      return pair(result, sine, approximation(Intrinsic::cos));
    }
    Value *sine = slot(real()), *cosine = slot(real());
    library("sincos", m_build.getVoidTy(), {m_operands[0], sine, cosine});
    sine = m_build.CreateLoad(real(), sine);
    return pair(result, sine, m_build.CreateLoad(real(), cosine));
  }

  /// Gamma is negative at -0, and on every other interval between the negative integers.
  Value *log_gamma_with_sign() {
    Value *x = m_operands[0];
    Value *below = m_build.CreateUnaryIntrinsic(Intrinsic::floor, x);
    Value *negative =
        m_build.CreateAnd(m_build.CreateFCmpOLT(x, constant(0)), is_odd(m_build, below));
    negative = m_build.CreateAnd(negative, m_build.CreateFCmpONE(x, below));
    negative = m_build.CreateOr(negative, m_build.createIsFPClass(x, fcNegZero));
    m_build.CreateStore(m_build.CreateSelect(negative, m_build.getInt32(~0U), m_build.getInt32(1)),
                        m_operands[1]);
    return library("lgamma", real(), {x});
  }

  IRBuilder<> m_build;
  const math_library &m_library;
  SmallVector<Value *> m_operands;
  bool m_approximate;
};

Value *lower_scalar(Instruction &site, const math_library &library) {
  if (site.getOpcode() == Instruction::FRem)
    return math_builder(site, library).remainder(site.getType());
  const Function &callee = *cast<CallInst>(site).getCalledFunction();
  return callee.isIntrinsic()
             ? math_builder(site, library).intrinsic(callee.getIntrinsicID(), site.getType())
             : math_builder(site, library).c_function(callee.getName(), site.getType());
}

/// Clang's element-wise builtins put math on vectors.
Value *lower_each_element(Instruction &site, unsigned elements, const math_library &library) {
  IRBuilder<> build(&site);
  auto *call = dyn_cast<CallInst>(&site);
  Value *vector = PoisonValue::get(site.getType());
  for (unsigned index = 0; index < elements; ++index) {
    const auto operands = map_to_vector(call ? call->args() : site.operands(), [&](Value *value) {
      return value->getType()->isVectorTy() ? build.CreateExtractElement(value, index) : value;
    });
    Instruction *scalar = nullptr;
    if (call)
      scalar =
          build.CreateIntrinsic(site.getType()->getScalarType(), call->getIntrinsicID(), operands);
    else
      scalar = build.Insert(BinaryOperator::CreateFRem(operands[0], operands[1]));
    scalar->copyIRFlags(&site);
    vector = build.CreateInsertElement(vector, lower_scalar(*scalar, library), index);
    scalar->eraseFromParent();
  }
  return vector;
}

bool needs_lowering(const Instruction &site) {
  const auto *call = dyn_cast<CallInst>(&site);
  if (!call) return site.getOpcode() == Instruction::FRem;
  if (call->isInlineAsm()) return false;
  const Function &callee = *call->getCalledFunction();
  if (!callee.isIntrinsic())
    return kernel::is_math_function(callee) || callee.getName().starts_with("scalbln");
  if (const math_row *row = row_of(callee.getIntrinsicID())) return !row->is_instruction;
  return is_contained({Intrinsic::ldexp, Intrinsic::powi, Intrinsic::lround, Intrinsic::llround,
                       Intrinsic::lrint, Intrinsic::llrint, Intrinsic::frexp, Intrinsic::modf,
                       Intrinsic::sincos},
                      callee.getIntrinsicID());
}

} // namespace

void settle_contraction(Function &kernel, bool fuses_halves) {
  for (CallInst *call : instructions_of<CallInst>(kernel)) {
    if (call->getIntrinsicID() != Intrinsic::fmuladd) continue;
    IRBuilder<> build(call);
    build.setFastMathFlags(call->getFastMathFlags());
    Value *a = call->getArgOperand(0), *b = call->getArgOperand(1), *c = call->getArgOperand(2);
    replace(*call, fuses_halves || call->getType()->getScalarSizeInBits() > 16
                       ? build.CreateFMA(a, b, c)
                       : build.CreateFAdd(build.CreateFMul(a, b), c));
  }
}

bool is_math_intrinsic(Intrinsic::ID id) { return row_of(id); }

StringRef math_function_name(const CallInst &call) {
  const Function *callee = call.getCalledFunction();
  const bool is_float = call.getType()->isFloatTy();
  if (!callee || !call.doesNotAccessMemory() || (!is_float && !call.getType()->isDoubleTy()))
    return "";
  StringRef name = callee->getName();
  if (name.consume_front("llvm.")) return name.split('.').first;
  if (is_float) name.consume_back("f");
  return name;
}

void name_math_by_intrinsics(Function &kernel) {
  for (CallInst *call : instructions_of<CallInst>(kernel)) {
    if (!call->getType()->isFloatingPointTy()) continue;
    IRBuilder<> build(call);
    StringRef name = call->getCalledOperand()->getName();
    if (call->getType()->isFloatTy()) name.consume_back("f");
    const auto *row = find_if(functions, [&](const auto &row) { return row.name == name; });
    if (row != std::end(functions))
      replace(*call, build.CreateIntrinsic(row->intrinsic, {call->getType()},
                                           SmallVector<Value *>(call->args()), call));
  }
}

void call_math_library(Function &entry, const math_library &library) {
  for (Instruction *site : instructions_of<Instruction>(entry)) {
    if (!needs_lowering(*site)) continue;
    const auto *vector = dyn_cast<FixedVectorType>(site->getType());
    replace(*site, vector ? lower_each_element(*site, vector->getNumElements(), library)
                          : lower_scalar(*site, library));
  }
}

bool is_single_precision(ArrayRef<Value *> arguments) {
  return any_of(arguments, [](const Value *argument) { return argument->getType()->isFloatTy(); });
}

Value *is_odd(IRBuilder<> &build, Value *whole) {
  Value *half = build.CreateFMul(whole, ConstantFP::get(whole->getType(), 0.5));
  return build.CreateFCmpONE(half, build.CreateUnaryIntrinsic(Intrinsic::trunc, half));
}

} // namespace sheaf::targets
