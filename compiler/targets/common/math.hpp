// Turns math into calls of a target's library, which has C's functions for `float` and `double`.
#pragma once

#include <llvm/IR/IRBuilder.h>

namespace sheaf::targets {

struct math_library {
  /// Calls a function, given C's name for its `double` form and C's parameters.
  llvm::Value *(*call)(llvm::IRBuilder<> &, llvm::StringRef name, llvm::Type *result,
                       llvm::ArrayRef<llvm::Value *> arguments);
  /// A quick form of an intrinsic of `float`, or null. Sine and cosine must have a quick form.
  llvm::Value *(*approximation)(llvm::IRBuilder<> &, llvm::Intrinsic::ID,
                                llvm::ArrayRef<llvm::Value *> arguments);
};

/// Decides now whether each `llvm.fmuladd` is fused: the optimiser would round the product if it
/// came to know both factors, so a result would depend on what the optimiser knows. Needs a target
/// with fused instructions for `float` and `double`.
void settle_contraction(llvm::Function &kernel, bool fuses_halves);

/// Whether the intrinsic has the name and the arguments of a C function.
bool is_math_intrinsic(llvm::Intrinsic::ID id);

/// "sin" for `sin`, `sinf` and `llvm.sin.f32`. Empty unless the call is pure and yields a float or
/// a double.
llvm::StringRef math_function_name(const llvm::CallInst &call);

/// Names C functions by their LLVM intrinsics, which the optimiser can fold.
void name_math_by_intrinsics(llvm::Function &kernel);

/// Leaves only the math intrinsics that every back end selects, such as `floor`, `fma` and `sqrt`.
void call_math_library(llvm::Function &entry, const math_library &library);

/// Whether a call with these arguments is to the `float` form of its function.
bool is_single_precision(llvm::ArrayRef<llvm::Value *> arguments);

/// Whether a floating-point number that has no fraction is odd.
llvm::Value *is_odd(llvm::IRBuilder<> &build, llvm::Value *whole);

} // namespace sheaf::targets
