// Computes affine values in scalar code.
//
// Lane 0 may be inactive, so its value may be one that the source never computes. Bases therefore
// carry no no-wrap flags, and never divide by something that could trap.
#include "compiler/spmd/widen.hpp"

#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace sheaf::spmd {
namespace {

class affine_emitter {
public:
  affine_emitter(lane_builder &builder, Instruction &operation)
      : b(builder), m_operation(operation), m_how(builder.shapes.derivation_of(operation)) {}

  lane_value run() {
    if (m_how.rule == affine_rule::choice) return choice();
    m_guard = b.getTrue();
    for (Value *operand : m_operation.operands()) require(b.guard(operand));
    return {as_kept(compute_base()), m_guard};
  }

private:
  Value *compute_base() {
    switch (m_how.rule) {
    case affine_rule::linear: return linear();
    case affine_rule::address:
      return copy_with([&](Value *operand) {
        return b.shapes[operand].is_strided() ? b.base(operand) : b.first_lane(operand);
      });
    case affine_rule::same_base: return same_base();
    case affine_rule::no_wrap: require_no_wrap(); return apply_to(first());
    case affine_rule::same_step: return same_step();
    case affine_rule::same_side: return same_side();
    case affine_rule::within_period: return within_period();
    case affine_rule::low_bits_kept: return low_bits_kept();
    case affine_rule::unclamped:
      require_no_wrap();
      require(b.CreateICmpEQ(apply_to(first()), first()));
      require(b.CreateICmpEQ(apply_to(last()), last()));
      return first();
    case affine_rule::never_equal: {
      Value *wanted = b.first_lane(m_operation.getOperand(1 - m_how.strided_operand));
      require(b.CreateICmpUGT(b.CreateSub(wanted, first()), span()));
      return b.getInt1(cast<ICmpInst>(m_operation).getPredicate() == CmpInst::ICMP_NE);
    }
    default: return copy_with([&](Value *operand) { return b.first_lane(operand); });
    }
  }

  Value *linear() {
    Value *left = b.wide_base(m_operation.getOperand(0), m_how.as_signed);
    Value *right = b.wide_base(m_operation.getOperand(1), m_how.as_signed);
    const auto opcode = cast<BinaryOperator>(m_operation).getOpcode();
    return b.CreateBinOp(opcode == Instruction::Or ? Instruction::Add : opcode, left, right);
  }

  Value *same_base() {
    Value *base = b.base(m_operation.getOperand(0));
    if (isa<FreezeInst>(m_operation)) return b.CreateFreeze(base);
    return b.CreateBitOrPointerCast(base, b.base_type(m_operation.getType(), m_how.result));
  }

  Value *same_step() {
    require_no_wrap();
    Value *result = apply_to(first());
    require(b.CreateICmpEQ(result, apply_to(last())));
    return result;
  }

  /// If the lane that is least likely to pass the test passes, all lanes pass. If the likeliest
  /// lane fails, all lanes fail.
  Value *same_side() {
    const auto &compare = cast<ICmpInst>(m_operation);
    CmpInst::Predicate order =
        m_how.strided_operand == 0 ? compare.getPredicate() : compare.getSwappedPredicate();
    Value *other = m_operation.getOperand(1 - m_how.strided_operand);
    const shape form = b.shapes[strided()];
    Value *from = first();
    Value *to = last();
    Value *bound = b.first_lane(other);
    if (from->getType()->getIntegerBitWidth() < 64 && form.is_exact(m_how.as_signed)) {
      from = b.base(strided());
      to = b.CreateAdd(from, b.getInt64(form.stride * (b.lanes - 1)));
      bound = b.wide_base(other, m_how.as_signed);
      order = ICmpInst::getSignedPredicate(order);
    } else {
      require_no_wrap();
    }
    if ((ICmpInst::isLT(order) || ICmpInst::isLE(order)) != (form.stride > 0)) std::swap(from, to);
    Value *all_pass = b.CreateICmp(order, to, bound);
    require(b.CreateOr(all_pass, b.CreateICmp(CmpInst::getInversePredicate(order), from, bound)));
    return all_pass;
  }

  Value *within_period() {
    require_no_wrap();
    if (m_how.as_signed) require(b.CreateIsNotNeg(first()));
    Value *result = apply_to(first());
    Value *room = b.CreateSub(b.first_lane(m_operation.getOperand(1)), result);
    require(m_operation.isIntDivRem() ? b.CreateICmpULT(span(), room)
                                      : b.CreateICmpULE(span(), room));
    return result;
  }

  Value *low_bits_kept() {
    Value *other = b.first_lane(m_operation.getOperand(1 - m_how.strided_operand));
    Value *changed = m_operation.getOpcode() == Instruction::And ? b.CreateNot(other) : other;
    require(b.CreateIsNull(b.CreateAnd(b.CreateOr(first(), changed), span())));
    return apply_to(first());
  }

  lane_value choice() {
    auto &select = cast<SelectInst>(m_operation);
    Value *condition = b.first_lane(select.getCondition());
    Value *agreed = b.guard(select.getCondition());
    if (m_how.strided_operand != 0) {
      Value *taken = m_how.strided_operand == 1 ? condition : b.CreateNot(condition);
      return {b.base(strided()), b.both(b.both(agreed, taken), b.guard(strided()))};
    }
    Value *if_set = select.getTrueValue();
    Value *if_clear = select.getFalseValue();
    Value *guard = b.both(agreed, b.CreateSelect(condition, b.guard(if_set), b.guard(if_clear)));
    return {b.CreateSelect(condition, b.base(if_set), b.base(if_clear)), guard};
  }

  Value *copy_with(function_ref<Value *(Value *)> replace) {
    Instruction *copy = m_operation.clone();
    for (Use &operand : copy->operands()) operand.set(replace(operand.get()));
    const auto is_uniform = [&](const Value *value) { return b.shapes[value].is_uniform(); };
    if (!all_of(m_operation.operand_values(), is_uniform)) {
      copy->dropPoisonGeneratingAnnotations();
      copy->dropUBImplyingAttrsAndMetadata();
      if (const auto *call = dyn_cast<CallInst>(copy);
          call && call->getIntrinsicID() == Intrinsic::abs)
        copy->setOperand(1, b.getFalse());
    }
    b.Insert(copy)->takeName(&m_operation);
    return copy;
  }

  /// The operation, with `lane` in place of its strided operand.
  Value *apply_to(Value *lane) {
    if (!m_operation.isIntDivRem())
      return copy_with(
          [&](Value *value) { return value == strided() ? lane : b.first_lane(value); });
    Value *divisor = b.first_lane(m_operation.getOperand(1));
    Value *one = ConstantInt::get(divisor->getType(), 1);
    Value *positive = b.CreateICmpSGE(divisor, one);
    require(positive);
    return b.CreateBinOp(cast<BinaryOperator>(m_operation).getOpcode(), lane,
                         b.CreateSelect(positive, divisor, one));
  }

  Value *as_kept(Value *base) {
    if (!base->getType()->isIntegerTy()) return base;
    return b.CreateIntCast(base, b.base_type(m_operation.getType(), m_how.result), m_how.as_signed);
  }

  void require(Value *condition) { m_guard = b.both(m_guard, condition); }

  void require_no_wrap() {
    CmpInst::Predicate order = m_how.as_signed ? CmpInst::ICMP_SLE : CmpInst::ICMP_ULE;
    if (b.shapes[strided()].stride < 0) order = CmpInst::getSwappedPredicate(order);
    Value *from = first();
    require(b.CreateICmp(order, from, last()));
  }

  Value *strided() const { return m_operation.getOperand(m_how.strided_operand); }
  Value *span() const {
    return ConstantInt::getSigned(strided()->getType(), b.shapes[strided()].stride * (b.lanes - 1));
  }
  Value *first() { return b.first_lane(strided()); }
  Value *last() { return b.CreateAdd(first(), span()); }

  lane_builder &b;
  Instruction &m_operation;
  derivation m_how;
  Value *m_guard = nullptr;
};

} // namespace

lane_value widen_affine(lane_builder &builder, Instruction &operation) {
  return affine_emitter(builder, operation).run();
}

} // namespace sheaf::spmd
