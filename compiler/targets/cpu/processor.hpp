// The x86-64 levels, as LLVM and the vectoriser see them.
#pragma once

#include "compiler/spmd/target.hpp"

#include <llvm/ADT/StringRef.h>

#include <memory>

namespace llvm {
class Function;
class TargetMachine;
} // namespace llvm

namespace sheaf::targets::cpu {

/// AVX2 has the masked loads and stores without which vector code cannot handle a branch.
inline constexpr unsigned first_vector_level = 3;

std::unique_ptr<llvm::TargetMachine> make_target_machine(unsigned level);

/// Makes the function's code independent of the flags that the host code is compiled with.
void set_processor(llvm::Function &function, unsigned level);

spmd::target describe_processor(unsigned level);

/// "sin" for `sin`, `sinf` and `llvm.sin.f32`. Empty unless the call is pure and yields a float or
/// a double.
llvm::StringRef math_function_name(const llvm::CallInst &call);

std::optional<spmd::vector_function> find_vector_math(const llvm::CallInst &call, unsigned lanes,
                                                      unsigned register_bits);

} // namespace sheaf::targets::cpu
