// Gives each inexact math function of vector code one implementation, whatever the optimiser learns
// about its arguments. A variant, or another width, then computes the same bits.
//
// A sealed call has a name that LLVM does not know, so nothing folds or rewrites it. It is opened
// again just before its formula is inlined. What remains a call is marked `nobuiltin`, and uses the
// vector library even where all lanes have one argument.
#include "compiler/targets/common/fast_math.hpp"
#include "compiler/targets/common/math.hpp"
#include "compiler/targets/common/rewriting.hpp"
#include "compiler/targets/cpu/steps.hpp"
#include "compiler/targets/cpu/vector_math.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;

namespace sheaf::targets::cpu {
namespace {

constexpr StringLiteral seal = "sealed.";

CallInst &rename(CallInst &call, const Twine &name) {
  CallInst &renamed = call_pure(call, name, call.getType(), SmallVector<Value *>(call.args()));
  replace(call, &renamed);
  return renamed;
}

/// What LLVM would have made of `pow` with a literal, or null. Nothing has been folded yet, so a
/// variant has the same literals as the general code.
Value *simpler_power(CallInst &call) {
  using namespace PatternMatch;
  if (math_function_name(call) != "pow") return nullptr;
  IRBuilder<> b(&call);
  Value *const base = call.getArgOperand(0), *const exponent = call.getArgOperand(1);
  if (match(exponent, m_FPOne())) return base;
  if (match(exponent, m_SpecificFP(-1)))
    return b.CreateFDiv(ConstantFP::get(call.getType(), 1), base);
  if (match(base, m_SpecificFP(2))) return b.CreateUnaryIntrinsic(Intrinsic::exp2, exponent);
  if (!match(exponent, m_SpecificFP(0.5))) return nullptr;
  // The two functions differ at -0 and at minus infinity.
  Value *const is_lowest = b.CreateFCmpOEQ(base, ConstantFP::getInfinity(call.getType(), true));
  Value *const root =
      b.CreateUnaryIntrinsic(Intrinsic::sqrt, b.CreateSelect(is_lowest, b.CreateFNeg(base), base));
  return b.CreateUnaryIntrinsic(Intrinsic::fabs, root);
}

} // namespace

CallInst &call_pure(Instruction &original, const Twine &name, Type *result,
                    ArrayRef<Value *> arguments) {
  const auto types = map_to_vector(arguments, [](Value *each) { return each->getType(); });
  CallInst &call =
      *IRBuilder<>(&original).CreateCall(original.getModule()->getOrInsertFunction(
                                             name.str(), FunctionType::get(result, types, false)),
                                         arguments);
  call.setDoesNotAccessMemory();
  call.setDoesNotThrow();
  call.addFnAttr(Attribute::WillReturn);
  return call;
}

bool seal_math(Function &code) {
  const bool has_any = any_of(instructions(code), can_be_sealed);
  for (CallInst *call : instructions_of<CallInst>(code))
    if (Value *simpler = simpler_power(*call)) replace(*call, simpler);
  for (CallInst *call : instructions_of<CallInst>(code)) {
    if (!can_be_sealed(*call)) continue;
    const char *const suffix = call->getType()->isFloatTy() ? "f" : "";
    rename(*call, seal + math_function_name(*call) + suffix).getCalledFunction()->setSpeculatable();
  }
  return has_any;
}

void open_math(Function &code) {
  for (CallInst *call : instructions_of<CallInst>(code))
    if (StringRef name = call->getCalledOperand()->getName(); name.consume_front(seal))
      rename(*call, name);
}

void pin_math(Function &code) {
  for (CallInst *call : instructions_of<CallInst>(code))
    if (can_be_sealed(*call)) call->addFnAttr(Attribute::NoBuiltin);
}

void widen_pinned_math(Function &code, const processor &cpu) {
  for (CallInst *call : instructions_of<CallInst>(code)) {
    const auto form = call->isNoBuiltin() ? find_vector_math(*call, cpu) : std::nullopt;
    if (!form) continue;
    IRBuilder<> b(call);
    const auto arguments = map_to_vector(
        call->args(), [&](Value *each) { return b.CreateVectorSplat(form->lanes, each); });
    CallInst &wide = call_pure(*call, form->name, arguments.front()->getType(), arguments);
    replace(*call, b.CreateExtractElement(&wide, std::uint64_t{0}));
  }
}

} // namespace sheaf::targets::cpu
