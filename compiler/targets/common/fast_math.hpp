// Fast math: takes the choices that fast-math flags offer once, before a kernel's code is copied.
//
// An optimiser uses the flags differently in each copy that it sees: in a variant and the general
// code, or in a whole batch and a tail. So the worthwhile rewrites are made explicit, and the flags
// are dropped.
//
// Before:
//   %share = fdiv fast float %x, %captured
//   %sum = fadd fast float %before, %share
// After:
//   %inverse = fdiv float 1.0, %captured
//   %sum = call float @llvm.fmuladd.f32(float %x, float %inverse, float %before)
#pragma once

namespace llvm {
class Function;
class Instruction;
} // namespace llvm

namespace sheaf::targets {

/// Where a kernel's arithmetic runs. Each unit has a use for some flags that cannot be written out.
enum class float_unit {
  cpu_scalar,
  cpu_vector,
  /// Vector code, all of whose forms this release makes. Its math functions can then be sealed.
  cpu_sealed_vector,
  gpu
};

/// The last place of `sin(x)` depends on what computes it: the compiler if `x` has become a
/// constant, a scalar or a vector library, or an approximate instruction.
bool is_inexact_call(const llvm::Instruction &instruction);

/// On the CPU, a batch folds its atomic updates of one address. So the rounding depends on the
/// batch's width, and on which addresses are known to be the same.
bool updates_real_number(const llvm::Instruction &instruction);

/// Whether the call is to an inexact function that C has too.
bool can_be_sealed(const llvm::Instruction &instruction);

// The next three functions cover a kernel's subroutines too.

/// For extraction. Writes out the choices of a kernel that could then have variants, and marks the
/// kernel. The flags stay, for the targets that make no variants.
void settle_fast_math(llvm::Function &kernel);

/// Whether all of a neutral kernel's arithmetic has one right result on `unit`. If so, the lowering
/// must drop the flags before it optimises. If not, the kernel must get no variant.
bool rounds_one_way(const llvm::Function &kernel, float_unit unit);

void drop_fast_math(llvm::Function &kernel);

/// Fuses the products that may be fused, and forbids any later compiler to fuse more.
void settle_fusion(llvm::Function &function);

/// For the CPU, whose entry holds several copies of an item function, and whose threads' timing
/// decides which copy runs a work-item. Scalar code has one copy of its own loops, so those loops
/// keep their flags. A reciprocal root that may be estimated gets `quick_root_ulps` as its
/// `!fpmath`.
void settle_item(llvm::Function &item, float_unit unit);

inline constexpr float quick_root_ulps = 4;

/// Given 0 and -0, x86's minimum and maximum choose by position, and the optimiser would swap the
/// operands if one became a constant. This function fixes the positions.
void settle_extremes(llvm::Function &function);

} // namespace sheaf::targets
