// The algebra of shapes: when an operation on affine values is itself affine, and why.
#pragma once

#include "compiler/spmd/shape.hpp"

#include <llvm/ADT/STLFunctionalExtras.h>

namespace llvm {
class Instruction;
class Value;
} // namespace llvm

namespace sheaf::spmd {

/// How the base and the guard follow from the operands. widen_affine.cpp emits each rule.
enum class affine_rule {
  none,
  /// No operand has a stride: do the operation once.
  once,
  /// Addition, subtraction, complement, and scaling by a constant.
  linear,
  address,
  /// The base does not change.
  same_base,
  // The remaining rules hold under a guard of their own.
  /// Extension, or a shift right that keeps the stride whole: the operand must not wrap.
  no_wrap,
  /// A monotonic function with steps, such as a quotient: the first and last lanes must agree.
  same_step,
  /// A remainder or low bits: the lanes must not straddle a multiple of the modulus.
  within_period,
  /// A bitwise operation that spares the bits in which the lanes differ.
  low_bits_kept,
  /// Minimum or maximum with a bound that no lane reaches, or the size of numbers that are not
  /// negative.
  unclamped,
  /// An inequality on which the first and last lanes agree.
  same_side,
  /// An equality that no lane meets.
  never_equal,
  /// A select between values of equal stride, or a select that takes its strided operand.
  choice
};

struct derivation {
  affine_rule rule = affine_rule::none;
  shape result;
  /// Whether the operands are read as signed numbers.
  bool as_signed = false;
  /// Which operand has the stride, where only one may.
  unsigned strided_operand = 0;
};

/// For instructions that neither touch memory nor merge control flow.
derivation derive_shape(const llvm::Instruction &operation, unsigned lanes,
                        llvm::function_ref<shape(const llvm::Value *)> shape_of);

} // namespace sheaf::spmd
