#include "compiler/lower/cpu/vector_math.hpp"

#include <llvm/IR/Instructions.h>
#include <llvm/Support/FormatVariadic.h>

using namespace llvm;

namespace sheaf::lower::cpu {
namespace {

/// The functions of glibc 2.35 whose vector forms keep SYCL's ULP limits.
constexpr StringLiteral accurate_enough[] = {
    "acos",  "acosh", "asin", "asinh", "atan",  "atan2", "atanh", "cbrt",  "cos",
    "cosh",  "erf",   "erfc", "exp",   "exp10", "exp2",  "expm1", "hypot", "log",
    "log10", "log1p", "log2", "pow",   "sin",   "sinh",  "tan",   "tanh"};

} // namespace

std::optional<spmd::vector_function> find_vector_math(const CallInst &call, unsigned lanes,
                                                      unsigned register_bits) {
  const Function *callee = call.getCalledFunction();
  const bool is_float = call.getType()->isFloatTy();
  if (!callee || !call.doesNotAccessMemory() || (!is_float && !call.getType()->isDoubleTy()))
    return std::nullopt;

  StringRef name = callee->getName();
  if (name.consume_front("llvm."))
    name = name.split('.').first;
  else if (is_float)
    name.consume_back("f");
  const unsigned element_bits = is_float ? 32 : 64;
  const unsigned bits = std::min(register_bits, lanes * element_bits);
  if (!is_contained(accurate_enough, name) || bits < 128) return std::nullopt;

  // The x86-64 vector function ABI: instruction set, unmasked, lanes, one `v` for each argument.
  const char instruction_set = bits == 512 ? 'e' : bits == 256 ? 'd' : 'b';
  return spmd::vector_function{formatv("_ZGV{0}N{1}{2}_{3}{4}", instruction_set,
                                       bits / element_bits, std::string(call.arg_size(), 'v'), name,
                                       is_float ? "f" : ""),
                               bits / element_bits};
}

} // namespace sheaf::lower::cpu
