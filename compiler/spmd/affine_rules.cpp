#include "compiler/spmd/affine_rules.hpp"

#include <llvm/Analysis/SimplifyQuery.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Operator.h>
#include <llvm/IR/PatternMatch.h>

#include <cstdlib>

using namespace llvm;

namespace sheaf::spmd {
namespace {

/// Keeps arithmetic on strides far from overflow.
constexpr std::int64_t largest_stride = std::int64_t{1} << 48;

class deriver {
public:
  deriver(const Instruction &operation, unsigned lanes, function_ref<shape(const Value *)> shape_of)
      : m_operation(operation), m_lanes(lanes) {
    const auto *call = dyn_cast<CallInst>(&operation);
    for (const Value *operand : call ? call->args() : operation.operands())
      m_operands.push_back(shape_of(operand));
  }

  derivation run() const {
    if (all_of(m_operands, [](const shape &s) { return s.is_uniform(); }))
      return {affine_rule::once, shape::uniform()};
    const auto is_word = [](const Type *type) {
      return type->isPointerTy() || (type->isIntegerTy() && type->getIntegerBitWidth() <= 64);
    };
    if (!is_word(m_operation.getType()) || !is_word(m_operation.getOperand(0)->getType()) ||
        !all_of(m_operands, [](const shape &s) { return s.affine; }))
      return {};
    return finish(by_opcode());
  }

private:
  derivation by_opcode() const {
    const bool is_abs =
        PatternMatch::match(&m_operation, PatternMatch::m_Intrinsic<Intrinsic::abs>());
    if (isa<CallInst>(m_operation) && !isa<MinMaxIntrinsic>(m_operation) && !is_abs) return {};
    if (!m_operation.isIntDivRem() && all_of(m_operands, [](auto &s) { return s.is_flat(); }))
      return {affine_rule::once, shape::uniform()};

    switch (m_operation.getOpcode()) {
    case Instruction::Add: return linear(stride(0) + stride(1));
    case Instruction::Sub: return linear(stride(0) - stride(1));
    case Instruction::Or:
      if (!cast<PossiblyDisjointInst>(m_operation).isDisjoint()) return bitwise();
      return linear(stride(0) + stride(1));
    case Instruction::Xor:
      return constant() && constant()->isAllOnes() ? linear(-stride(0)) : bitwise();
    case Instruction::Mul: return constant() ? scaled(constant()->getSExtValue()) : derivation{};
    case Instruction::Shl:
      if (!constant() || constant()->uge(std::min(width() - 1, 48U))) return {};
      return scaled(std::int64_t{1} << constant()->getZExtValue());
    case Instruction::GetElementPtr: return address();
    case Instruction::Trunc: return truncation();
    case Instruction::SExt:
    case Instruction::ZExt: return extension();
    case Instruction::PtrToInt:
    case Instruction::IntToPtr:
      if (width() != 64 || operand_width() != 64) return {};
      return {affine_rule::same_base, m_operands[0]};
    case Instruction::Freeze: return {affine_rule::same_base, {true, stride(0)}};
    case Instruction::LShr:
    case Instruction::AShr: return shift_right();
    case Instruction::UDiv:
    case Instruction::SDiv:
    case Instruction::URem:
    case Instruction::SRem: return division();
    case Instruction::And: return constant() ? bit_mask() : bitwise();
    case Instruction::ICmp: return comparison();
    case Instruction::Select: return choice();
    case Instruction::Call:
      if (!m_operands[other_operand()].is_flat()) return {};
      return under_guard(affine_rule::unclamped, stride(strided_operand()),
                         is_abs || cast<MinMaxIntrinsic>(m_operation).isSigned());
    default: return {};
    }
  }

  derivation finish(derivation found) const {
    shape &result = found.result;
    if (found.rule == affine_rule::none || std::abs(result.stride) > largest_stride) return {};
    result.guarded |= any_of(m_operands, [](const shape &s) { return s.guarded; });
    if (result.stride != 0 && width() == 1) return {};
    const bool either = result.exact_signed || result.exact_unsigned;
    if (result.stride == 0 || width() == 64 ||
        (either && isKnownNonNegative(&m_operation, SimplifyQuery(m_operation.getDataLayout()))))
      result.exact_signed = result.exact_unsigned = true;
    return found;
  }

  derivation linear(std::int64_t result_stride) const {
    // A disjoint `or` wraps in neither sense, and a complement keeps signed numbers in range.
    const auto *wrapping = dyn_cast<OverflowingBinaryOperator>(&m_operation);
    const bool no_signed_wrap = !wrapping || wrapping->hasNoSignedWrap();
    const bool no_unsigned_wrap =
        wrapping ? wrapping->hasNoUnsignedWrap() : m_operation.getOpcode() == Instruction::Or;
    const auto operands_exact = [&](bool as_signed) {
      return m_operands[0].is_exact(as_signed) && m_operands[1].is_exact(as_signed);
    };
    if (no_signed_wrap && operands_exact(true))
      return {affine_rule::linear, {true, result_stride, false, true, false}, true};
    const bool scales_by_top_bit =
        m_operation.getOpcode() == Instruction::Mul && constant()->isNegative();
    const bool exact = no_unsigned_wrap && operands_exact(false) && !scales_by_top_bit;
    return {affine_rule::linear, {true, result_stride, false, false, exact}};
  }

  derivation scaled(std::int64_t factor) const {
    std::int64_t product = 0;
    if (MulOverflow(stride(0), factor, product) || product < -largest_stride) return {};
    return linear(product);
  }

  derivation address() const {
    SmallMapVector<Value *, APInt, 4> scales;
    APInt fixed(64, 0);
    if (!cast<GEPOperator>(m_operation)
             .collectOffset(m_operation.getDataLayout(), 64, scales, fixed))
      return {};
    std::int64_t total = stride(0);
    for (const auto &[index, scale] : scales) {
      const auto *use = find(m_operation.operands(), index);
      const shape &along = m_operands[use->getOperandNo()];
      std::int64_t bytes = 0;
      if (!along.exact_signed || MulOverflow(along.stride, scale.getSExtValue(), bytes) ||
          bytes > largest_stride || bytes < -largest_stride)
        return {};
      total += bytes;
    }
    return {affine_rule::address, {true, total}};
  }

  derivation truncation() const {
    const auto &cut = cast<TruncInst>(m_operation);
    return {affine_rule::same_base,
            {true, stride(0), false, cut.hasNoSignedWrap() && m_operands[0].exact_signed,
             cut.hasNoUnsignedWrap() && m_operands[0].exact_unsigned}};
  }

  derivation extension() const {
    const bool zero = isa<ZExtInst>(m_operation);
    const shape &from = m_operands[0];
    const bool exact = zero ? from.exact_unsigned || (m_operation.hasNonNeg() && from.exact_signed)
                            : from.exact_signed;
    if (exact) return {affine_rule::same_base, {true, from.stride, false, true, zero}};
    return under_guard(affine_rule::no_wrap, from.stride, !zero);
  }

  derivation shift_right() const {
    if (!constant() || constant()->uge(std::min(width(), 62U))) return {};
    const bool as_signed = m_operation.getOpcode() == Instruction::AShr;
    const std::int64_t divisor = std::int64_t{1} << constant()->getZExtValue();
    if (stride(0) % divisor == 0)
      return under_guard(affine_rule::no_wrap, stride(0) / divisor, as_signed);
    return divisor > span() ? under_guard(affine_rule::same_step, 0, as_signed) : derivation{};
  }

  derivation division() const {
    if (!m_operands[1].is_uniform() || stride(0) < 0) return {};
    if (constant() && constant()->ule(span())) return {};
    const unsigned opcode = m_operation.getOpcode();
    const bool as_signed = opcode == Instruction::SDiv || opcode == Instruction::SRem;
    if (opcode == Instruction::SDiv || opcode == Instruction::UDiv)
      return under_guard(affine_rule::same_step, 0, as_signed);
    return under_guard(affine_rule::within_period, stride(0), as_signed);
  }

  derivation bit_mask() const {
    if (!constant() || !constant()->isShiftedMask() || stride(0) < 0) return {};
    const unsigned low_zeros = constant()->countr_zero();
    if (low_zeros >= 62) return {};
    const std::int64_t step = std::int64_t{1} << low_zeros;
    if (stride(0) % step == 0 && constant()->uge(span()))
      return under_guard(affine_rule::within_period, stride(0), false);
    if (constant()->isNegative() && step > span())
      return under_guard(affine_rule::same_step, 0, false);
    return {};
  }

  /// Sorting networks and FFTs pair `id` with `id ^ distance`, and most distances are long.
  derivation bitwise() const {
    if (stride(strided_operand()) != 1 || !m_operands[other_operand()].is_uniform()) return {};
    if (constant() && constant()->countr_zero() < Log2_32(m_lanes)) return {};
    return under_guard(affine_rule::low_bits_kept, 1, false);
  }

  derivation comparison() const {
    const auto &compare = cast<ICmpInst>(m_operation);
    if (compare.getOperand(0)->getType()->isPointerTy() || !m_operands[other_operand()].is_flat())
      return {};
    if (!compare.isEquality()) return under_guard(affine_rule::same_side, 0, compare.isSigned());
    return stride(strided_operand()) == 1 ? under_guard(affine_rule::never_equal, 0, false)
                                          : derivation{};
  }

  derivation choice() const {
    const shape &taken = m_operands[1];
    const shape &other = m_operands[2];
    if (taken.stride == other.stride) return {affine_rule::choice, meet(taken, other)};
    // An index that is mirrored at an edge runs backwards only there.
    const bool both_move = taken.is_strided() && other.is_strided();
    if (both_move && taken.stride != -other.stride) return {};
    const unsigned side = (both_move ? taken.stride > 0 : taken.is_strided()) ? 1 : 2;
    derivation found{affine_rule::choice, m_operands[side], false, side};
    found.result.guarded = true;
    return found;
  }

  /// The guards compare the first lane with the last, which tells nothing if the values of the
  /// lanes between them can wrap all the way round.
  derivation under_guard(affine_rule rule, std::int64_t result_stride, bool as_signed) const {
    if (!isUIntN(operand_width() - 1, span())) return {};
    return {rule, {true, result_stride, true, as_signed, !as_signed}, as_signed, strided_operand()};
  }

  std::int64_t stride(unsigned operand) const { return m_operands[operand].stride; }
  unsigned strided_operand() const {
    return m_operands.size() > 1 && m_operands[1].is_strided() ? 1 : 0;
  }
  unsigned other_operand() const { return 1 - strided_operand(); }
  /// The distance from the strided operand's first lane to its last lane.
  std::int64_t span() const { return std::abs(stride(strided_operand())) * (m_lanes - 1); }

  const APInt *constant() const {
    const auto *number = dyn_cast<ConstantInt>(m_operation.getOperand(1));
    return number ? &number->getValue() : nullptr;
  }
  unsigned bits_of(Type *type) const { return m_operation.getDataLayout().getTypeSizeInBits(type); }
  unsigned width() const { return bits_of(m_operation.getType()); }
  unsigned operand_width() const { return bits_of(m_operation.getOperand(0)->getType()); }

  const Instruction &m_operation;
  unsigned m_lanes;
  SmallVector<shape, 4> m_operands;
};

} // namespace

derivation derive_shape(const Instruction &operation, unsigned lanes,
                        function_ref<shape(const Value *)> shape_of) {
  return deriver(operation, lanes, shape_of).run();
}

} // namespace sheaf::spmd
