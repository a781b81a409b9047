// Widens arithmetic, and sends every other instruction to the part that knows it.
#include "compiler/spmd/widen.hpp"

#include "compiler/kernel/builtins.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace sheaf::spmd {
namespace {

/// Inactive lanes divide too, including those that the source protected with `if (d != 0)`.
Value *widen_division(lane_builder &b, BinaryOperator &division, Value *dividend, Value *divisor) {
  const Instruction::BinaryOps opcode = division.getOpcode();
  const auto *fixed = dyn_cast<ConstantInt>(division.getOperand(1));
  if (fixed && !fixed->isZero() && !fixed->isMinusOne())
    return b.CreateBinOp(opcode, dividend, divisor);
  if (division.getType()->getIntegerBitWidth() > 32)
    return b.CreateBinOp(opcode, dividend,
                         b.blend(b.mask, divisor, ConstantInt::get(divisor->getType(), 1)));

  // There is no vector integer division. A double's quotient truncates to the right 32 bits, and
  // computing it never traps.
  const bool is_signed = opcode == Instruction::SDiv || opcode == Instruction::SRem;
  const auto to_real = is_signed ? Instruction::SIToFP : Instruction::UIToFP;
  Type *real = b.vector_type(b.getDoubleTy());
  Value *numerator = b.CreateCast(to_real, dividend, real);
  Value *ratio = b.CreateFDiv(numerator, b.CreateCast(to_real, divisor, real));
  Value *quotient = b.CreateCast(is_signed ? Instruction::FPToSI : Instruction::FPToUI, ratio,
                                 dividend->getType());
  if (opcode == Instruction::SDiv || opcode == Instruction::UDiv) return quotient;
  return b.CreateSub(dividend, b.CreateMul(quotient, divisor));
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

Value *build_operation(lane_builder &b, Instruction &operation, operand_widener vector_of) {
  if (auto *call = dyn_cast<IntrinsicInst>(&operation)) return widen_intrinsic(b, *call, vector_of);

  // A select's condition and the parts of an address may stay scalar, and are cheaper so.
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
    if (const std::optional<vector_function> form = b.processor.vector_math(*call, b.lanes))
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
    made->takeName(&operation);
  }
  return result;
}

void widen_block(lane_builder &builder, BasicBlock &block) {
  const std::vector<access_group> groups = plan_accesses(block, builder.shapes);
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
