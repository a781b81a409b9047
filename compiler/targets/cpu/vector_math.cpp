#include "compiler/targets/cpu/vector_math.hpp"

#include "compiler/targets/common/math.hpp"

#include <llvm/IR/Instructions.h>
#include <llvm/Support/FormatVariadic.h>

using namespace llvm;

namespace sheaf::targets::cpu {
namespace {

/// The functions of glibc 2.35 whose vector forms keep SYCL's ULP limits. `cbrt`, `exp10`, `log`
/// and `log10` of a float exceed the limits, and `exp` and `expm1` of a double come too close to be
/// trusted.
bool is_accurate_enough(StringRef name, bool is_float) {
  static constexpr StringLiteral both[] = {
      "acos", "acosh", "asin",  "asinh", "atan", "atan2", "atanh", "cos", "cosh", "erf",
      "erfc", "exp2",  "hypot", "log1p", "log2", "sin",   "sinh",  "tan", "tanh"};
  static constexpr StringLiteral of_doubles[] = {"cbrt", "exp10", "log10"};
  return is_contained(both, name) || (is_float ? name == "expm1" : is_contained(of_doubles, name));
}

} // namespace

bool has_vector_form(const CallInst &call) {
  return is_accurate_enough(math_function_name(call), call.getType()->isFloatTy());
}

std::optional<spmd::vector_function> find_vector_math(const CallInst &call, const processor &cpu) {
  const StringRef name = math_function_name(call);
  const bool is_float = call.getType()->isFloatTy();
  const unsigned element_bits = is_float ? 32 : 64;
  // Narrower forms may round otherwise, so a narrow batch fills a register with copies.
  const unsigned bits = cpu.register_bits();
  if (!has_libmvec(cpu) || !has_vector_form(call)) return std::nullopt;

  // The x86-64 vector function ABI: instruction set, unmasked, lanes, one `v` for each argument.
  const char instruction_set = bits == 512 ? 'e' : 'd';
  return spmd::vector_function{formatv("_ZGV{0}N{1}{2}_{3}{4}", instruction_set,
                                       bits / element_bits, std::string(call.arg_size(), 'v'), name,
                                       is_float ? "f" : ""),
                               bits / element_bits};
}

} // namespace sheaf::targets::cpu
