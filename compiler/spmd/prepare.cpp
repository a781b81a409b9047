// Puts an item function in the form that the analyses and the widener expect:
//  - values are scalars, and short copies and fills are plain loads and stores;
//  - there are no markers, such as lifetimes and assumptions, that speak of a single work-item;
//  - flow is reducible, uses only `br`, and ends in one `ret`;
//  - loops are simplified and in LCSSA form.
#include "compiler/spmd/steps.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Support/KnownBits.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace sheaf::spmd {
namespace {

/// A longer copy becomes a loop, or is left to the library, lane by lane.
constexpr std::uint64_t most_pieces = 64;

/// Whether the operation is the same for every lane, as in the group's scope of a hierarchical
/// kernel. It is then done once, and pieces would only be more code.
bool is_same_in_all_lanes(const MemIntrinsic &operation) {
  return all_of(operation.args(), [](const Value *argument) {
    const Value *origin = argument->stripInBoundsConstantOffsets();
    const auto *given = dyn_cast<Argument>(origin);
    // Only a subroutine has callers, and those pass it any pointer.
    return isa<Constant>(origin) ||
           (given && given->getType()->isPointerTy() && given->getParent()->use_empty());
  });
}

/// Each lane can move such a record with a few wide accesses, where its pieces would each need a
/// gather and a scatter. Private memory has its lanes interleaved, and so wants the pieces.
bool moves_whole_record(const MemIntrinsic &operation, std::uint64_t bytes) {
  constexpr std::uint64_t least_bytes = 64;
  const auto *copy = dyn_cast<MemCpyInst>(&operation);
  return copy && bytes >= least_bytes && !isa<AllocaInst>(getUnderlyingObject(copy->getDest())) &&
         !isa<AllocaInst>(getUnderlyingObject(copy->getSource()));
}

Value *repeated_byte(IRBuilder<> &b, const MemSetInst &fill, Type *type) {
  const APInt ones = APInt::getSplat(type->getIntegerBitWidth(), APInt(8, 1));
  return b.CreateMul(b.CreateZExt(fill.getValue(), type), b.getInt(ones));
}

/// The library would need each lane's copy of the variable in one piece, which would make all its
/// other accesses gathers and scatters.
void loop_over_variable(MemIntrinsic &operation) {
  auto *copy = dyn_cast<MemCpyInst>(&operation);
  const auto is_private = [](const Value *side) {
    return isa<AllocaInst>(getUnderlyingObject(side));
  };
  if (operation.isVolatile() || !(copy || isa<MemSetInst>(operation)) ||
      !(is_private(operation.getDest()) || (copy && is_private(copy->getSource()))))
    return;
  IRBuilder<> b(&operation);
  Value *length = b.CreateZExt(operation.getLength(), b.getInt64Ty());
  const unsigned zeros =
      computeKnownBits(length, operation.getDataLayout()).countMinTrailingZeros();
  Align piece = std::min(operation.getDestAlign().valueOrOne(), Align(1U << std::min(zeros, 2U)));
  if (copy) piece = std::min(piece, copy->getSourceAlign().valueOrOne());
  Type *type = b.getIntNTy(8 * piece.value());
  Value *count = b.CreateLShr(length, Log2(piece));
  Instruction *if_any = SplitBlockAndInsertIfThen(b.CreateIsNotNull(count), &operation, false);
  const auto [body, index] = SplitBlockAndInsertSimpleForLoop(count, if_any->getIterator());
  b.SetInsertPoint(body);
  b.SetCurrentDebugLocation(operation.getDebugLoc());
  b.CreateAlignedStore(
      copy
          ? b.CreateAlignedLoad(type, b.CreateInBoundsGEP(type, copy->getRawSource(), index), piece)
          : repeated_byte(b, cast<MemSetInst>(operation), type),
      b.CreateInBoundsGEP(type, operation.getRawDest(), index), piece);
  operation.eraseFromParent();
}

/// All loads come before all stores, which suits `memmove` and lets the loads and the stores each
/// form a group.
void expand_block_operation(MemIntrinsic &operation) {
  const auto *length = dyn_cast<ConstantInt>(operation.getLength());
  if (!length || operation.isVolatile() || is_same_in_all_lanes(operation)) return;
  auto *copy = dyn_cast<MemTransferInst>(&operation);
  const Align to = operation.getDestAlign().valueOrOne();
  const Align from = copy ? copy->getSourceAlign().valueOrOne() : to;
  const std::uint64_t piece = MinAlign(length->getZExtValue(), 4);
  const std::uint64_t count = length->getZExtValue() / piece;
  if (count > most_pieces || moves_whole_record(operation, length->getZExtValue())) return;

  IRBuilder<> b(&operation);
  Type *type = b.getIntNTy(8 * piece);
  SmallVector<Value *> pieces;
  for (std::uint64_t index = 0; index < count; ++index) {
    if (copy)
      pieces.push_back(b.CreateAlignedLoad(type,
                                           b.CreateConstGEP1_64(type, copy->getRawSource(), index),
                                           commonAlignment(from, index * piece)));
    else
      pieces.push_back(repeated_byte(b, cast<MemSetInst>(operation), type));
  }
  for (std::uint64_t index = 0; index < count; ++index)
    b.CreateAlignedStore(pieces[index], b.CreateConstGEP1_64(type, operation.getRawDest(), index),
                         commonAlignment(to, index * piece));
  operation.eraseFromParent();
}

/// The x86 calling convention packs small structures into other types. LLVM's scalariser keeps
/// casts between a vector and a scalar, so spell them out with shifts.
void expand_packing_cast(BitCastInst &packing) {
  if (packing.getSrcTy()->isVectorTy() == packing.getDestTy()->isVectorTy()) return;
  const bool packs = packing.getSrcTy()->isVectorTy();
  auto *vector = cast<FixedVectorType>(packs ? packing.getSrcTy() : packing.getDestTy());
  IRBuilder<> b(&packing);
  const std::uint64_t bits = vector->getScalarSizeInBits();
  Type *part = b.getIntNTy(bits);
  Type *whole = b.getIntNTy(bits * vector->getNumElements());

  Value *source = packing.getOperand(0);
  Value *result = packs ? Constant::getNullValue(whole) : PoisonValue::get(vector);
  for (std::uint64_t index = 0; index < vector->getNumElements(); ++index) {
    if (packs) {
      Value *element = b.CreateBitCast(b.CreateFreeze(b.CreateExtractElement(source, index)), part);
      result = b.CreateOr(result, b.CreateShl(b.CreateZExt(element, whole), index * bits));
    } else {
      Value *element =
          b.CreateTrunc(b.CreateLShr(b.CreateBitCast(source, whole), index * bits), part);
      result =
          b.CreateInsertElement(result, b.CreateBitCast(element, vector->getElementType()), index);
    }
  }
  packing.replaceAllUsesWith(b.CreateBitCast(result, packing.getDestTy()));
  packing.eraseFromParent();
}

/// Sine and cosine each have a vector form.
void split_sincos(IntrinsicInst &call) {
  IRBuilder<> b(&call);
  Value *angle = call.getArgOperand(0);
  Value *pair = PoisonValue::get(call.getType());
  pair = b.CreateInsertValue(pair, b.CreateUnaryIntrinsic(Intrinsic::sin, angle), 0);
  pair = b.CreateInsertValue(pair, b.CreateUnaryIntrinsic(Intrinsic::cos, angle), 1);
  call.replaceAllUsesWith(pair);
  call.eraseFromParent();
}

/// A failed assertion never returns, so its block may as well lead on to the passing side. As an
/// exit, the block would make each loop around it divergent.
void remove_dead_end(UnreachableInst &dead_end) {
  BasicBlock *block = dead_end.getParent();
  BasicBlock *before = block->getSinglePredecessor();
  const auto *test = before ? dyn_cast<BranchInst>(before->getTerminator()) : nullptr;
  IRBuilder<> b(&dead_end);
  if (test && test->isConditional()) {
    BasicBlock *passing = test->getSuccessor(test->getSuccessor(0) == block ? 1 : 0);
    b.CreateBr(SplitBlockPredecessors(passing, before, ".passed"));
  } else if (Type *result = block->getParent()->getReturnType(); !result->isVoidTy()) {
    b.CreateRet(PoisonValue::get(result));
  } else {
    b.CreateRetVoid();
  }
  dead_end.eraseFromParent();
}

} // namespace

void drop_item_markers(Function &item) {
  for (Instruction &instruction : make_early_inc_range(instructions(item))) {
    instruction.setMetadata(LLVMContext::MD_alias_scope, nullptr);
    instruction.setMetadata(LLVMContext::MD_noalias, nullptr);
    const auto *call = dyn_cast<IntrinsicInst>(&instruction);
    if (!call || !call->isAssumeLikeIntrinsic()) continue;
    if (call->getIntrinsicID() == Intrinsic::invariant_start)
      instruction.replaceAllUsesWith(PoisonValue::get(call->getType()));
    if (instruction.use_empty()) instruction.eraseFromParent();
  }
}

void prepare(Function &item, pass_runner &passes) {
  drop_item_markers(item);
  bool expanded = false;
  for (Instruction &instruction : make_early_inc_range(instructions(item))) {
    expanded |= isa<MemIntrinsic>(instruction) || instruction.getType()->isVectorTy() ||
                any_of(instruction.operand_values(),
                       [](const Value *operand) { return operand->getType()->isVectorTy(); });
    if (auto *operation = dyn_cast<MemIntrinsic>(&instruction)) {
      expand_block_operation(*operation);
    } else if (auto *packing = dyn_cast<BitCastInst>(&instruction)) {
      expand_packing_cast(*packing);
    } else if (auto *call = dyn_cast<IntrinsicInst>(&instruction)) {
      if (call->getIntrinsicID() == Intrinsic::sincos) split_sincos(*call);
    }
  }
  for (Instruction *each : to_vector(make_pointer_range(instructions(item))))
    if (auto *operation = dyn_cast<MemIntrinsic>(each)) loop_over_variable(*operation);
  if (expanded) {
    passes.run(item, "scalarizer<load-store>,early-cse,instcombine<no-verify-fixpoint>,adce");
    drop_item_markers(item);
  }

  passes.run(item, "lower-switch,unreachableblockelim");
  for (BasicBlock *block : SmallVector<BasicBlock *>(make_pointer_range(item)))
    if (auto *dead_end = dyn_cast<UnreachableInst>(block->getTerminator()))
      remove_dead_end(*dead_end);
  passes.run(item, "mergereturn,fix-irreducible,loop-simplify,lcssa");
}

} // namespace sheaf::spmd
