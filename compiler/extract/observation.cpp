#include "compiler/extract/observation.hpp"

#include "compiler/extract/names.hpp"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace sheaf::extract {
namespace {

constexpr StringLiteral observe_name = "sheaf.observe";

/// The instructions at which unoptimised host code would start a row of its line table.
SmallVector<Instruction *> statements_of(Function &function) {
  SmallVector<Instruction *> found;
  if (is_library_symbol(function.getSubprogram()->getLinkageName())) return found;
  for (BasicBlock &block : function) {
    unsigned line = 0;
    for (Instruction &instruction : make_range(block.getFirstInsertionPt(), block.end()))
      if (const DebugLoc &place = instruction.getDebugLoc();
          place && place.getLine() != 0 && !isa<AllocaInst>(instruction) &&
          std::exchange(line, place.getLine()) != line)
        found.push_back(&instruction);
  }
  return found;
}

void observe(Instruction &before, Value *variable) {
  IRBuilder<> b(&before);
  const auto attributes = AttributeList().addFnAttribute(b.getContext(), Attribute::NoUnwind);
  b.CreateCall(before.getModule()->getOrInsertFunction(observe_name, attributes, b.getVoidTy(),
                                                       b.getPtrTy()),
               variable ? variable : ConstantPointerNull::get(b.getPtrTy()));
}

} // namespace

void keep_statements_and_variables(Function &function) {
  for (Instruction *statement : statements_of(function)) observe(*statement, nullptr);
  for (Instruction &instruction : instructions(function))
    for (const DbgVariableRecord &record : filterDbgVars(instruction.getDbgRecordRange()))
      if (record.isDbgDeclare() && isa_and_nonnull<AllocaInst, Argument>(record.getAddress()))
        observe(instruction, record.getAddress());
}

void keep_statements(Function &function) {
  for (Instruction *statement : statements_of(function))
    IRBuilder<>(statement).CreateIntrinsic(Intrinsic::sideeffect, {});
}

void settle_observation(Module &kernel) {
  Function *observer = kernel.getFunction(observe_name);
  if (!observer) return;
  for (User *user : make_early_inc_range(observer->users())) {
    auto *call = cast<CallInst>(user);
    IRBuilder<> b(call);
    Value *variable = call->getArgOperand(0);
    if (isa<ConstantPointerNull>(variable)) b.CreateIntrinsic(Intrinsic::sideeffect, {});
    // An empty variable, such as an nd_item, may have no other use.
    if (isa<AllocaInst>(variable)) b.CreateLoad(b.getInt8Ty(), variable, true)->setDebugLoc({});
    call->eraseFromParent();
  }
  observer->eraseFromParent();
}

} // namespace sheaf::extract
