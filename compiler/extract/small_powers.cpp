#include "compiler/extract/small_powers.hpp"

#include "compiler/targets/common/math.hpp"
#include "compiler/targets/common/rewriting.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace sheaf::extract {

void multiply_out_small_powers(Function &code) {
  for (CallInst *call : targets::instructions_of<CallInst>(code)) {
    if (targets::math_function_name(*call) != "pow") continue;
    const auto has_exponent = [&](double n) {
      return match(call->getArgOperand(1), m_SpecificFP(n));
    };
    if (!has_exponent(2) && !has_exponent(3) && !has_exponent(4)) continue;
    IRBuilder<> build(call);
    build.setFastMathFlags(call->getFastMathFlags());
    Value *const base = call->getArgOperand(0), *const square = build.CreateFMul(base, base);
    targets::replace(*call, has_exponent(2)
                                ? square
                                : build.CreateFMul(square, has_exponent(3) ? base : square));
  }
}

} // namespace sheaf::extract
