// Atomics: one native instruction each, with the order and scope that the kernel asked for.
//
// LLVM 22 honours order and scope on loads, stores, fences and compare-exchange, but writes every
// other update as a relaxed update of device scope. `select_atomics` therefore spells those updates
// out, once address spaces are known:
//   atomicrmw add ptr addrspace(1) %p, i32 1 acquire    =>    atom.acquire.sys.global.add.u32
//
// PTX has no floating-point minimum or maximum. But numbers of one sign are ordered like their
// bits, so `prepare_atomics` uses the integer instructions, and a loop only where a NaN is met.
// Most operands lose, so a relaxed update reads first, as the loop in a CUDA program does.
#include "compiler/targets/ptx/steps.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace sheaf::targets::ptx {
namespace {

/// PTX has no scope narrower than the block.
SyncScope::ID ptx_scope(LLVMContext &context, SyncScope::ID neutral) {
  if (neutral == SyncScope::System || context.getSyncScopeName(neutral) == "device") return neutral;
  return context.getOrInsertSyncScopeID("block");
}

void expand_float_extremum(AtomicRMWInst &update) {
  LLVMContext &context = update.getContext();
  const bool is_min = update.getOperation() == AtomicRMWInst::FMin;
  Value *operand = update.getValOperand();
  Type *type = operand->getType();

  BasicBlock *start = update.getParent();
  BasicBlock *loop = start->splitBasicBlock(&update, "nan");
  BasicBlock *done = loop->splitBasicBlock(update.getNextNode(), "updated");
  const auto new_block = [&](StringRef name) {
    return BasicBlock::Create(context, name, start->getParent(), loop);
  };
  BasicBlock *number = new_block("number"), *positive = new_block("positive"),
             *negative = new_block("negative"), *check = new_block("check");
  MDNode *rarely = MDBuilder(context).createUnlikelyBranchWeights();

  IRBuilder<> build(&update);
  start->getTerminator()->eraseFromParent();
  build.SetInsertPoint(start);
  Value *bits = build.CreateBitCast(operand, build.getIntNTy(type->getScalarSizeInBits()));
  LoadInst *seen = nullptr;
  if (update.getOrdering() == AtomicOrdering::Monotonic && !update.isVolatile()) {
    seen = build.CreateAlignedLoad(type, update.getPointerOperand(), update.getAlign());
    seen->setAtomic(AtomicOrdering::Monotonic, update.getSyncScopeID());
    BasicBlock *may_win = BasicBlock::Create(context, "may_win", start->getParent(), number);
    Value *loses = build.CreateFCmp(is_min ? CmpInst::FCMP_OLT : CmpInst::FCMP_OGT, seen, operand);
    Value *is_same = build.CreateICmpEQ(build.CreateBitCast(seen, bits->getType()), bits);
    build.CreateCondBr(build.CreateOr(loses, is_same), done, may_win);
    build.SetInsertPoint(may_win);
  }
  build.CreateCondBr(build.CreateFCmpUNO(operand, operand), loop, number, rarely);
  build.SetInsertPoint(number);
  build.CreateCondBr(build.CreateIsNeg(bits), negative, positive);

  build.SetInsertPoint(check);
  PHINode *old_bits = build.CreatePHI(bits->getType(), 2);
  Value *old = build.CreateBitCast(old_bits, type);
  // A stored NaN at the winning end of the integers has stayed; any other NaN has been replaced.
  const APInt infinity = APFloat::getInf(type->getFltSemantics(), is_min).bitcastToAPInt();
  Value *nan_stayed = build.CreateICmp(is_min ? CmpInst::ICMP_UGT : CmpInst::ICMP_SGT, old_bits,
                                       build.getInt(infinity));
  build.CreateCondBr(nan_stayed, loop, done, rarely);

  const auto update_bits = [&](BasicBlock *block, AtomicRMWInst::BinOp operation) {
    build.SetInsertPoint(block);
    old_bits->addIncoming(build.CreateAtomicRMW(operation, update.getPointerOperand(), bits,
                                                update.getAlign(), update.getOrdering(),
                                                update.getSyncScopeID()),
                          block);
    build.CreateBr(check);
  };
  update_bits(positive, is_min ? AtomicRMWInst::Min : AtomicRMWInst::Max);
  update_bits(negative, is_min ? AtomicRMWInst::UMax : AtomicRMWInst::UMin);

  build.SetInsertPoint(done, done->begin());
  PHINode *result = build.CreatePHI(type, 2);
  update.replaceAllUsesWith(result);
  result->addIncoming(old, check);
  result->addIncoming(&update, loop);
  if (seen) result->addIncoming(seen, start);
}

bool is_native_width(const Type &type) {
  return type.isIntegerTy(32) || type.isIntegerTy(64) || type.isFloatTy() || type.isDoubleTy();
}

/// The operation and the letter of its type, or nothing if PTX lacks the operation.
StringRef ptx_operation(AtomicRMWInst::BinOp operation) {
  switch (operation) {
  case AtomicRMWInst::Xchg: return "exch.b";
  case AtomicRMWInst::Add:
  case AtomicRMWInst::Sub: return "add.u";
  case AtomicRMWInst::And: return "and.b";
  case AtomicRMWInst::Or: return "or.b";
  case AtomicRMWInst::Xor: return "xor.b";
  case AtomicRMWInst::Min: return "min.s";
  case AtomicRMWInst::Max: return "max.s";
  case AtomicRMWInst::UMin: return "min.u";
  case AtomicRMWInst::UMax: return "max.u";
  case AtomicRMWInst::FAdd:
  case AtomicRMWInst::FSub: return "add.f";
  default: return {};
  }
}

StringRef ptx_order(AtomicOrdering order) {
  switch (order) {
  case AtomicOrdering::Monotonic: return "relaxed";
  case AtomicOrdering::Release: return "release";
  case AtomicOrdering::AcquireRelease: return "acq_rel";
  default: return "acquire"; // A fence before the update makes it sequentially consistent.
  }
}

StringRef ptx_scope_and_space(const AtomicRMWInst &update) {
  if (update.getPointerAddressSpace() == shared_space) return "cta.shared";
  const bool global = update.getPointerAddressSpace() == global_space;
  if (update.getSyncScopeID() == SyncScope::System) return global ? "sys.global" : "sys";
  if (update.getContext().getSyncScopeName(update.getSyncScopeID()) == "device")
    return global ? "gpu.global" : "gpu";
  return global ? "cta.global" : "cta";
}

char register_constraint(const DataLayout &layout, Type *type) {
  if (type->isFloatingPointTy()) return type->isFloatTy() ? 'f' : 'd';
  return layout.getTypeSizeInBits(type) == 32 ? 'r' : 'l';
}

void select_update(AtomicRMWInst &update) {
  const StringRef operation = ptx_operation(update.getOperation());
  Type *type = update.getType();
  if (operation.empty() || !is_native_width(*type) ||
      update.getPointerAddressSpace() == private_space)
    return;

  IRBuilder<> build(&update);
  Value *address = update.getPointerOperand(), *operand = update.getValOperand();
  if (update.getOperation() == AtomicRMWInst::Sub) operand = build.CreateNeg(operand);
  if (update.getOperation() == AtomicRMWInst::FSub) operand = build.CreateFNeg(operand);
  if (update.getOrdering() == AtomicOrdering::SequentiallyConsistent)
    build.CreateFence(update.getOrdering(), update.getSyncScopeID());

  // ptxas makes this a reduction, which is not waited for, when the result is unused.
  const std::string text =
      ("atom." + ptx_order(update.getOrdering()) + "." + ptx_scope_and_space(update) + "." +
       operation + Twine(type->getScalarSizeInBits()) + " $0, [$1], $2;")
          .str();
  const DataLayout &layout = update.getDataLayout();
  const char value = register_constraint(layout, type);
  const std::string constraints =
      std::string{'=', value, ',', register_constraint(layout, address->getType()), ',', value} +
      ",~{memory}";
  auto *signature = FunctionType::get(type, {address->getType(), type}, false);
  replace(update,
          build.CreateCall(InlineAsm::get(signature, text, constraints, true), {address, operand}));
}

} // namespace

void prepare_atomics(Function &kernel) {
  for (Instruction &instruction : instructions(kernel))
    if (const auto scope = getAtomicSyncScopeID(&instruction))
      setAtomicSyncScopeID(&instruction, ptx_scope(kernel.getContext(), *scope));
  for (AtomicRMWInst *update : instructions_of<AtomicRMWInst>(kernel))
    if (is_contained({AtomicRMWInst::FMin, AtomicRMWInst::FMax}, update->getOperation()) &&
        is_native_width(*update->getType()))
      expand_float_extremum(*update);
}

void select_atomics(Function &entry) {
  for (AtomicRMWInst *update : instructions_of<AtomicRMWInst>(entry)) select_update(*update);
}

} // namespace sheaf::targets::ptx
