// An IR builder that knows the widened form of each scalar value and which lanes are active.
//
// Inactive lanes may hold anything, poison included. So masks combine through `select`, and any
// operation that could trap or have a visible effect takes the mask into account.
#pragma once

#include "compiler/spmd/shape_analysis.hpp"
#include "compiler/spmd/target.hpp"

#include <llvm/IR/IRBuilder.h>

namespace sheaf::spmd {

/// Marks an alloca whose contents never have to survive a barrier.
inline constexpr llvm::StringLiteral temporary_marker = "spmd.temporary";
/// Marks a gather or scatter that runs only where a guard fails, so that its size matters more than
/// its speed.
inline constexpr llvm::StringLiteral rare_marker = "spmd.rare";

/// A varying value has only `vector`, an affine value only `base`, and a guarded value all three
/// members.
struct lane_value {
  /// The value that lane 0 would have if it were active. An integer with a stride has a 64-bit
  /// base.
  llvm::Value *base = nullptr;
  llvm::Value *guard = nullptr;
  llvm::Value *vector = nullptr;
};

class subroutine_forms;

class lane_builder : public llvm::IRBuilder<> {
public:
  /// `allocas` is the block that will be the function's entry.
  lane_builder(llvm::BasicBlock &allocas, const shape_analysis &shapes, const target &processor,
               subroutine_forms &subroutines);

  const shape_analysis &shapes;
  const target &processor;
  subroutine_forms &subroutines;
  const unsigned lanes;
  /// The active lanes.
  llvm::Value *mask = nullptr;

  void define(const llvm::Value *scalar, lane_value widened) {
    SHEAF_ASSERT(!widened.vector || widened.vector->getType() == vector_type(scalar->getType()));
    m_values[scalar] = widened;
  }

  /// Lane 0 of an affine value, in the value's own type.
  llvm::Value *first_lane(llvm::Value *scalar);
  /// The base of an affine value, extended to 64 bits if it is an integer.
  llvm::Value *wide_base(llvm::Value *scalar, bool as_signed);
  /// The base as `lane_value` keeps it.
  llvm::Value *base(llvm::Value *scalar);
  /// Constant true if the value needs no guard.
  llvm::Value *guard(llvm::Value *scalar);
  llvm::Value *vector(llvm::Value *scalar);

  /// A structure becomes a structure of vectors.
  llvm::Type *vector_type(llvm::Type *scalar) const;
  llvm::Type *base_type(llvm::Type *scalar, const shape &form);
  llvm::Value *splat(llvm::Value *uniform);
  llvm::Constant *steps(llvm::Type *element, std::int64_t stride) const;
  llvm::Value *blend(llvm::Value *condition, llvm::Value *if_set, llvm::Value *if_clear);

  llvm::Constant *all_lanes();
  llvm::Constant *no_lanes();
  bool is_full(const llvm::Value *lanes_mask) { return lanes_mask == all_lanes(); }
  /// `a && b`, where `b` may be poison if `a` is false.
  llvm::Value *both(llvm::Value *a, llvm::Value *b);
  llvm::Value *mask_bits(llvm::Value *lanes_mask);
  llvm::Value *any(llvm::Value *lanes_mask) { return CreateIsNotNull(mask_bits(lanes_mask)); }
  llvm::Value *all(llvm::Value *lanes_mask);

  llvm::BasicBlock *new_block(const llvm::Twine &name);
  llvm::AllocaInst *temporary(llvm::Type *type);

private:
  llvm::BasicBlock &m_allocas;
  llvm::DenseMap<const llvm::Value *, lane_value> m_values;
};

} // namespace sheaf::spmd
