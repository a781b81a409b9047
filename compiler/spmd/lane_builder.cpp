#include "compiler/spmd/lane_builder.hpp"

using namespace llvm;

namespace sheaf::spmd {

lane_builder::lane_builder(BasicBlock &allocas, const shape_analysis &shapes,
                           const target &processor, subroutine_forms &subroutines)
    : IRBuilder<>(&allocas), shapes(shapes), processor(processor), subroutines(subroutines),
      lanes(shapes.lanes()), m_allocas(allocas) {}

Value *lane_builder::base(Value *scalar) {
  const auto found = m_values.find(scalar);
  return found == m_values.end() ? scalar : found->second.base;
}

Value *lane_builder::first_lane(Value *scalar) {
  return CreateTrunc(base(scalar), scalar->getType());
}

Value *lane_builder::wide_base(Value *scalar, bool as_signed) {
  if (!scalar->getType()->isIntegerTy()) return base(scalar);
  return CreateIntCast(base(scalar), getInt64Ty(), as_signed);
}

Value *lane_builder::guard(Value *scalar) {
  return shapes[scalar].guarded ? m_values[scalar].guard : getTrue();
}

Value *lane_builder::vector(Value *scalar) {
  const shape form = shapes[scalar];
  if (!form.affine || form.guarded) return m_values[scalar].vector;
  Value *first = first_lane(scalar);
  if (form.stride == 0) return splat(first);
  if (first->getType()->isPointerTy())
    return CreateGEP(getInt8Ty(), first, steps(getInt64Ty(), form.stride));
  return CreateAdd(splat(first), steps(first->getType(), form.stride));
}

Type *lane_builder::vector_type(Type *scalar) const {
  if (!scalar->isStructTy()) return FixedVectorType::get(scalar, lanes);
  SmallVector<Type *> fields;
  for (Type *field : scalar->subtypes()) fields.push_back(vector_type(field));
  return StructType::get(scalar->getContext(), fields);
}

Type *lane_builder::base_type(Type *scalar, const shape &form) {
  return form.is_strided() && scalar->isIntegerTy() ? getInt64Ty() : scalar;
}

Value *lane_builder::splat(Value *uniform) {
  if (!uniform->getType()->isStructTy()) return CreateVectorSplat(lanes, uniform);
  Value *result = PoisonValue::get(vector_type(uniform->getType()));
  for (unsigned field = 0; field < uniform->getType()->getStructNumElements(); ++field)
    result = CreateInsertValue(result, splat(CreateExtractValue(uniform, field)), field);
  return result;
}

Constant *lane_builder::steps(Type *element, std::int64_t stride) const {
  SmallVector<Constant *, 32> values;
  for (std::int64_t lane = 0; lane < lanes; ++lane)
    values.push_back(ConstantInt::get(
        element, APInt(64, stride * lane, true).sextOrTrunc(element->getIntegerBitWidth())));
  return ConstantVector::get(values);
}

Value *lane_builder::blend(Value *condition, Value *if_set, Value *if_clear) {
  if (is_full(condition)) return if_set;
  if (!if_set->getType()->isStructTy()) return CreateSelect(condition, if_set, if_clear);
  Value *result = PoisonValue::get(if_set->getType());
  for (unsigned field = 0; field < if_set->getType()->getStructNumElements(); ++field) {
    Value *chosen = CreateExtractValue(if_set, field);
    Value *other = CreateExtractValue(if_clear, field);
    result = CreateInsertValue(result, blend(condition, chosen, other), field);
  }
  return result;
}

Constant *lane_builder::all_lanes() { return Constant::getAllOnesValue(vector_type(getInt1Ty())); }
Constant *lane_builder::no_lanes() { return Constant::getNullValue(vector_type(getInt1Ty())); }

Value *lane_builder::both(Value *a, Value *b) {
  const auto is_true = [](const Value *value) {
    const auto *constant = dyn_cast<Constant>(value);
    return constant && constant->isAllOnesValue();
  };
  if (is_true(a)) return b;
  return is_true(b) || a == b ? a : CreateLogicalAnd(a, b);
}

Value *lane_builder::mask_bits(Value *lanes_mask) {
  if (is_full(lanes_mask)) return Constant::getAllOnesValue(getIntNTy(lanes));
  return CreateBitCast(lanes_mask, getIntNTy(lanes));
}

Value *lane_builder::all(Value *lanes_mask) {
  return CreateICmpEQ(mask_bits(lanes_mask), mask_bits(all_lanes()));
}

BasicBlock *lane_builder::new_block(const Twine &name) {
  return BasicBlock::Create(getContext(), name, m_allocas.getParent());
}

AllocaInst *lane_builder::temporary(Type *type) {
  IRBuilder<> entry(&m_allocas, m_allocas.begin());
  AllocaInst *slot = entry.CreateAlloca(type);
  slot->setMetadata(temporary_marker, MDNode::get(getContext(), {}));
  return slot;
}

} // namespace sheaf::spmd
