// Widens arithmetic, and sends every other instruction to the part of widening that handles it.
#include "compiler/spmd/widen.hpp"

#include "compiler/kernel/builtins.hpp"
#include "compiler/kernel/subroutines.hpp"
#include "compiler/spmd/subroutine_forms.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;

namespace sheaf::spmd {
namespace {

/// There is no vector integer division. A quotient of reals truncates to the right 32 bits, and
/// computing it never traps: inactive lanes divide too, whatever `if (d != 0)` protected.
Value *divide_narrow(lane_builder &b, Instruction::BinaryOps opcode, Value *dividend,
                     Value *divisor) {
  if (PatternMatch::match(divisor, PatternMatch::m_StrictlyPositive()))
    return b.CreateBinOp(opcode, dividend, divisor);
  const bool is_signed = opcode == Instruction::SDiv || opcode == Instruction::SRem;
  const auto to_real = is_signed ? Instruction::SIToFP : Instruction::UIToFP;
  Type *real = b.vector_type(divisor->getType()->getScalarSizeInBits() <= 16 ? b.getFloatTy()
                                                                             : b.getDoubleTy());
  Value *numerator = b.CreateCast(to_real, dividend, real);
  Value *ratio = b.CreateFDiv(numerator, b.CreateCast(to_real, divisor, real));
  Value *quotient = b.CreateCast(is_signed ? Instruction::FPToSI : Instruction::FPToUI, ratio,
                                 dividend->getType());
  if (opcode == Instruction::SDiv || opcode == Instruction::UDiv) return quotient;
  return b.CreateSub(dividend, b.CreateMul(quotient, divisor));
}

/// Most wide operands are indices, which an `int` would hold. Larger operands are divided lane by
/// lane.
Value *widen_division(lane_builder &b, BinaryOperator &division, Value *dividend, Value *divisor) {
  const Instruction::BinaryOps opcode = division.getOpcode();
  if (division.getType()->getIntegerBitWidth() <= 32)
    return divide_narrow(b, opcode, dividend, divisor);
  const auto *fixed = dyn_cast<ConstantInt>(division.getOperand(1));
  if (fixed && fixed->getValue().isStrictlyPositive() &&
      (fixed->getValue().isPowerOf2() || !fixed->getValue().isIntN(31)))
    return b.CreateBinOp(opcode, dividend, divisor);

  Type *narrow = b.vector_type(b.getInt32Ty());
  const bool is_quotient = opcode == Instruction::SDiv || opcode == Instruction::UDiv;
  Value *small_dividend = b.CreateTrunc(dividend, narrow);
  Value *small = b.CreateZExt(divide_narrow(b, is_quotient ? Instruction::SDiv : Instruction::SRem,
                                            small_dividend, b.CreateTrunc(divisor, narrow)),
                              dividend->getType());
  Value *is_large = b.CreateICmpUGT(b.CreateFreeze(b.CreateOr(dividend, divisor)),
                                    ConstantInt::get(dividend->getType(), INT32_MAX));
  BasicBlock *before = b.GetInsertBlock();
  BasicBlock *wide = b.new_block("wide_division");
  BasicBlock *after = b.new_block("divided");
  b.CreateCondBr(b.any(b.both(b.mask, is_large)), wide, after);

  b.SetInsertPoint(wide);
  if (!fixed || !fixed->getValue().isStrictlyPositive())
    divisor = b.blend(b.mask, divisor, ConstantInt::get(divisor->getType(), 1));
  Value *large = b.CreateBinOp(opcode, dividend, divisor);
  b.CreateBr(after);

  b.SetInsertPoint(after);
  PHINode *result = b.CreatePHI(dividend->getType(), 2);
  result->addIncoming(small, before);
  result->addIncoming(large, wide);
  return result;
}

Value *widen_intrinsic(lane_builder &b, IntrinsicInst &call, operand_widener vector_of) {
  SmallVector<Value *> arguments;
  for (const Use &argument : call.args()) {
    const bool stays_scalar =
        isVectorIntrinsicWithScalarOpAtArg(call.getIntrinsicID(), argument.getOperandNo(), nullptr);
    arguments.push_back(stays_scalar ? b.first_lane(argument) : vector_of(argument));
  }
  return b.CreateIntrinsic(b.vector_type(call.getType()), call.getIntrinsicID(), arguments);
}

/// LLVM widens `int` arithmetic on ids, which in vector code would double the registers.
bool compares_ints_as_longs(const ICmpInst &compare) {
  return all_of(compare.operand_values(), [&](const Value *operand) {
    return operand->getType()->isIntegerTy(64) &&
           ComputeNumSignBits(operand, compare.getDataLayout()) > 32;
  });
}

Value *narrowed(lane_builder &b, Value *scalar, Value *wide) {
  const shape form = b.shapes[scalar];
  if (!form.affine || form.guarded) return b.CreateTrunc(wide, b.vector_type(b.getInt32Ty()));
  return b.CreateAdd(b.splat(b.CreateTrunc(b.first_lane(scalar), b.getInt32Ty())),
                     b.steps(b.getInt32Ty(), form.stride));
}

Value *build_operation(lane_builder &b, Instruction &operation, operand_widener vector_of) {
  if (auto *call = dyn_cast<IntrinsicInst>(&operation)) return widen_intrinsic(b, *call, vector_of);

  // A select's condition and the parts of an address may stay scalar, which is cheaper.
  const bool is_address = isa<GetElementPtrInst>(operation);
  SmallVector<Value *, 4> operands;
  for (const Use &operand : operation.operands()) {
    const bool may_stay = is_address || (isa<SelectInst>(operation) && operands.empty());
    operands.push_back(may_stay && b.shapes[operand].is_uniform() ? b.first_lane(operand)
                                                                  : vector_of(operand));
  }

  if (is_address)
    return b.CreateGEP(cast<GetElementPtrInst>(operation).getSourceElementType(), operands[0],
                       ArrayRef(operands).drop_front());
  if (operation.isIntDivRem())
    return widen_division(b, cast<BinaryOperator>(operation), operands[0], operands[1]);
  if (const auto *conversion = dyn_cast<CastInst>(&operation))
    return b.CreateCast(conversion->getOpcode(), operands[0], b.vector_type(operation.getType()));
  if (auto *compare = dyn_cast<ICmpInst>(&operation); compare && compares_ints_as_longs(*compare))
    return b.CreateICmp(compare->getPredicate(), narrowed(b, compare->getOperand(0), operands[0]),
                        narrowed(b, compare->getOperand(1), operands[1]));
  if (const auto *compare = dyn_cast<CmpInst>(&operation))
    return b.CreateCmp(compare->getPredicate(), operands[0], operands[1]);
  if (isa<SelectInst>(operation)) return b.blend(operands[0], operands[1], operands[2]);
  if (isa<FreezeInst>(operation))
    return isGuaranteedNotToBeUndefOrPoison(operands[0]) ? operands[0]
                                                         : b.CreateFreeze(operands[0]);
  if (const auto *extract = dyn_cast<ExtractValueInst>(&operation))
    return b.CreateExtractValue(operands[0], extract->getIndices());
  if (const auto *insert = dyn_cast<InsertValueInst>(&operation))
    return b.CreateInsertValue(operands[0], operands[1], insert->getIndices());
  return b.CreateNAryOp(operation.getOpcode(), operands);
}

lane_value widen_instruction(lane_builder &b, Instruction &instruction) {
  const auto vector_of = [&](Value *operand) { return b.vector(operand); };
  if (const derivation how = b.shapes.derivation_of(instruction); how.rule != affine_rule::none) {
    lane_value widened = widen_affine(b, instruction);
    if (how.result.guarded) widened.vector = widen_operation(b, instruction, vector_of);
    return widened;
  }
  if (auto *call = dyn_cast<CallInst>(&instruction)) {
    if (kernel::builtin_called_by(*call)) return widen_collective(b, *call);
    if (kernel::subroutine_called_by(*call))
      if (const std::optional<Value *> result = b.subroutines.widen(b, *call))
        return {.vector = *result};
    if (is_batched(*call, b.shapes)) {
      widen_batched(b, *call);
      return {};
    }
    if (const std::optional<vector_function> form = b.processor.vector_math(*call))
      return {.vector = widen_math(b, *call, *form)};
  }
  if (is_lanewise(instruction, b.shapes))
    return {.vector = widen_operation(b, instruction, vector_of)};
  if (is_combinable(instruction, b.shapes))
    return {.vector = widen_combined_atomic(b, cast<AtomicRMWInst>(instruction))};
  return {.vector = replicate(b, instruction)};
}

} // namespace

bool is_lanewise(const Instruction &operation, const shape_analysis &shapes) {
  const auto *call = dyn_cast<IntrinsicInst>(&operation);
  if (!call) return !isa<CallInst>(operation) && !operation.mayReadOrWriteMemory();
  if (isa<WithOverflowInst>(call)) return true;
  return isTriviallyVectorizable(call->getIntrinsicID()) && !call->getType()->isStructTy() &&
         all_of(call->args(), [&](const Use &argument) {
           return shapes[argument].is_uniform() ||
                  !isVectorIntrinsicWithScalarOpAtArg(call->getIntrinsicID(),
                                                      argument.getOperandNo(), nullptr);
         });
}

Value *widen_operation(lane_builder &builder, Instruction &operation, operand_widener vector_of) {
  Value *result = build_operation(builder, operation, vector_of);
  auto *made = dyn_cast<Instruction>(result);
  if (made && made->getOpcode() == operation.getOpcode() && made->use_empty()) {
    made->copyIRFlags(&operation);
    made->copyMetadata(operation, {LLVMContext::MD_fpmath});
    made->takeName(&operation);
  }
  return result;
}

void widen_block(lane_builder &builder, BasicBlock &block) {
  const std::vector<access_group> groups = plan_accesses(block, builder.shapes, builder.processor);
  DenseMap<const Instruction *, const access_group *> group_of;
  for (const access_group &group : groups)
    for (const access_group::member &member : group.members) group_of[member.access] = &group;

  for (Instruction &instruction : block) {
    if (isa<PHINode, AllocaInst>(instruction) || instruction.isTerminator()) continue;
    builder.SetCurrentDebugLocation(instruction.getDebugLoc());
    if (const access_group *group = group_of.lookup(&instruction)) {
      if (group->leader().access == &instruction) widen_access(builder, *group);
    } else {
      builder.define(&instruction, widen_instruction(builder, instruction));
    }
  }
}

} // namespace sheaf::spmd
