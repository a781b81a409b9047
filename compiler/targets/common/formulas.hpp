// Math functions written out as arithmetic, for targets that have fused multiply-add.
#pragma once

#include <llvm/IR/Instructions.h>

namespace sheaf::targets {

/// Replaces a call of the C function `name`, within SYCL's ULP limit, if there is a formula for it.
/// `has_ldexp` says that one instruction scales by a power of two, which changes no result.
///
/// Returns the call that is left for arguments beyond the formula's reach, in a block of its own,
/// or null.
llvm::CallInst *spell_out(llvm::CallInst &call, llvm::StringRef name, bool has_ldexp);

/// The same for a sine or cosine of a `float`, where selecting costs as little as arithmetic. An
/// angle's second function is then nearly free.
llvm::CallInst *spell_out_by_quarters(llvm::CallInst &call, bool is_cosine);

} // namespace sheaf::targets
