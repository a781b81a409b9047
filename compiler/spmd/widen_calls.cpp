// Widens sub-group collectives and math, and runs instructions without a vector form lane by lane.
#include "compiler/spmd/widen.hpp"

#include "compiler/kernel/builtins.hpp"
#include "compiler/spmd/slice.hpp"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace sheaf::spmd {
namespace {

lane_value widen_shuffle(lane_builder &b, Value *source, Value *lane) {
  if (b.shapes[source].is_uniform()) return {.base = b.first_lane(source)};
  // Reading an inactive lane yields an arbitrary value, but not poison.
  Value *values = b.CreateFreeze(b.vector(source));
  const shape pattern = b.shapes[lane];
  const auto first_source = [&] {
    return b.CreateAnd(b.CreateFreeze(b.first_lane(lane)), b.lanes - 1);
  };
  if (pattern.is_uniform()) return {.base = b.CreateExtractElement(values, first_source())};

  Value *lanes = b.CreateAnd(b.vector(lane), b.lanes - 1);
  if (auto *fixed = dyn_cast<ConstantDataVector>(lanes))
    return {.vector = b.CreateShuffleVector(values, PoisonValue::get(values->getType()), fixed)};

  lanes = b.CreateAnd(b.CreateFreeze(b.vector(lane)), b.lanes - 1);
  if (Value *permuted = b.processor.permute(b, values, lanes)) return {.vector = permuted};

  Type *element = source->getType();
  const Align alignment(element->getIntegerBitWidth() / 8);
  Value *table = b.temporary(ArrayType::get(values->getType(), 2));
  b.CreateStore(values, table);
  if (pattern.stride == 1 && !pattern.guarded) {
    // A rotation loads a window from two consecutive copies of the values.
    b.CreateStore(values, b.CreateConstGEP1_32(values->getType(), table, 1));
    Value *start = b.CreateGEP(element, table, first_source());
    return {.vector = b.CreateAlignedLoad(values->getType(), start, alignment)};
  }
  return {.vector = b.CreateMaskedGather(values->getType(), b.CreateGEP(element, table, lanes),
                                         alignment)};
}

/// The lanes of one vector, or of a structure of vectors, laid out in memory to be indexed.
class lane_table {
public:
  lane_table(lane_builder &builder, Type *scalar) : b(builder), m_scalar(scalar) {
    for (Type *field : scalar->isStructTy() ? scalar->subtypes() : ArrayRef(m_scalar)) {
      Type *stored = field;
      if (field->isIntegerTy())
        stored = b.getIntNTy(std::max<unsigned>(8, PowerOf2Ceil(field->getIntegerBitWidth())));
      m_columns.push_back({field, stored, b.temporary(b.vector_type(stored))});
    }
  }

  /// Writes one lane, or all lanes if `lane` is null.
  void write(Value *lane, Value *value) {
    for (const auto &[index, column] : enumerate(m_columns)) {
      Value *field = m_scalar->isStructTy() ? b.CreateExtractValue(value, index) : value;
      b.CreateStore(b.CreateZExt(field, sized(column.stored, lane)), place(column, lane));
    }
  }

  Value *read(Value *lane) {
    Value *result = PoisonValue::get(sized(m_scalar, lane));
    for (const auto &[index, column] : enumerate(m_columns)) {
      Value *field = b.CreateLoad(sized(column.stored, lane), place(column, lane));
      field = b.CreateTrunc(field, sized(column.type, lane));
      result = m_scalar->isStructTy() ? b.CreateInsertValue(result, field, index) : field;
    }
    return result;
  }

private:
  struct column {
    Type *type;
    Type *stored;
    Value *memory;
  };

  Type *sized(Type *type, const Value *lane) const { return lane ? type : b.vector_type(type); }
  Value *place(const column &where, Value *lane) {
    return lane ? b.CreateGEP(where.stored, where.memory, lane) : where.memory;
  }

  lane_builder &b;
  Type *m_scalar;
  SmallVector<column, 2> m_columns;
};

} // namespace

lane_value widen_collective(lane_builder &b, CallInst &call) {
  const std::optional<kernel::builtin> called = kernel::builtin_called_by(call);
  // The lanes of a sub-group already run in step.
  if (called == kernel::builtin::sub_group_barrier) return {};
  if (called == kernel::builtin::active_lanes)
    return {.base = b.CreateZExt(b.mask_bits(b.mask), call.getType())};
  if (called != kernel::builtin::ballot)
    return widen_shuffle(b, call.getArgOperand(0), call.getArgOperand(1));
  Value *votes = b.both(b.mask, b.CreateFreeze(b.vector(call.getArgOperand(0))));
  return {.base = b.CreateZExt(b.mask_bits(votes), call.getType())};
}

Value *widen_math(lane_builder &b, CallInst &call, const vector_function &form) {
  Type *piece = FixedVectorType::get(call.getType(), form.lanes);
  FunctionCallee callee = call.getModule()->getOrInsertFunction(
      form.name, FunctionType::get(piece, SmallVector<Type *>(call.arg_size(), piece), false));
  auto *function = cast<Function>(callee.getCallee());
  function->setDoesNotAccessMemory();
  function->setDoesNotThrow();
  function->setWillReturn();

  // One special value in any lane sends the whole call down its slow path. Every function is
  // defined at 1, and nearly all treat 1 as an ordinary argument.
  SmallVector<Value *> arguments;
  for (Value *argument : call.args())
    arguments.push_back(b.CreateFreeze(
        b.blend(b.mask, b.vector(argument), b.splat(ConstantFP::get(call.getType(), 1.0)))));

  SmallVector<Value *> results;
  for (unsigned first = 0; first < b.lanes; first += form.lanes) {
    SmallVector<int, 16> taken = createSequentialMask(first, form.lanes, 0);
    for (int &lane : taken) lane %= static_cast<int>(b.lanes);
    SmallVector<Value *> parts;
    for (Value *argument : arguments) parts.push_back(b.CreateShuffleVector(argument, taken));
    results.push_back(b.CreateCall(callee, parts));
  }
  if (form.lanes > b.lanes) return slice(b, results.front(), 0, b.lanes);
  return results.size() == 1 ? results.front() : concatenateVectors(b, results);
}

Value *replicate(lane_builder &b, Instruction &instruction) {
  SmallVector<std::pair<unsigned, lane_table>> inputs;
  Instruction *copy = instruction.clone();
  for (Use &operand : instruction.operands()) {
    if (b.shapes[operand].is_uniform()) {
      copy->setOperand(operand.getOperandNo(), b.first_lane(operand));
      continue;
    }
    inputs.emplace_back(operand.getOperandNo(), lane_table(b, operand->getType()));
    inputs.back().second.write(nullptr, b.vector(operand));
  }
  std::optional<lane_table> output;
  if (!instruction.use_empty()) output.emplace(b, instruction.getType());

  // A full batch counts through its lanes. A partial batch takes the lowest remaining mask bit.
  const bool full = b.is_full(b.mask);
  Value *start = full ? b.getInt64(0) : b.CreateZExt(b.mask_bits(b.mask), b.getInt64Ty());
  BasicBlock *before = b.GetInsertBlock();
  BasicBlock *each = b.new_block("each_lane");
  BasicBlock *after = b.new_block("lanes_done");
  b.CreateBr(each);

  b.SetInsertPoint(each);
  PHINode *cursor = b.CreatePHI(b.getInt64Ty(), 2);
  Value *lane = full ? cursor : b.CreateBinaryIntrinsic(Intrinsic::cttz, cursor, b.getTrue());
  for (auto &[index, table] : inputs) copy->setOperand(index, table.read(lane));
  b.Insert(copy);
  if (output) output->write(lane, copy);
  Value *next = full ? b.CreateAdd(cursor, b.getInt64(1))
                     : b.CreateAnd(cursor, b.CreateSub(cursor, b.getInt64(1)));
  cursor->addIncoming(start, before);
  cursor->addIncoming(next, each);
  b.CreateCondBr(b.CreateICmpEQ(next, b.getInt64(full ? b.lanes : 0)), after, each);

  b.SetInsertPoint(after);
  return output ? output->read(nullptr) : nullptr;
}

} // namespace sheaf::spmd
