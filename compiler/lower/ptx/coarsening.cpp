// Coarsening: a thread of a streaming kernel runs four work-items, a whole grid apart.
//
// A full multiprocessor whose threads each wait for a few bytes has too little in flight to keep
// the memory busy. ptxas moves the read-only loads of all four work-items to the front.
//
// Before:            After:
//   body(%id)          for (; %id + 3 * %grid < %size; %id += 4 * %grid)
//                        body(%id), body(%id + %grid), body(%id + 2 * %grid), body(%id + 3 * %grid)
//                      for (; %id < %size; %id += %grid) body(%id)
#include "compiler/kernel/builtins.hpp"
#include "compiler/kernel/kernel.hpp"
#include "compiler/lower/ptx/steps.hpp"

#include <sheaf/abi/ptx.hpp>

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/Transforms/Utils/ValueMapper.h>

using namespace llvm;

namespace sheaf::lower::ptx {
namespace {

constexpr unsigned most_instructions = 150;
/// With more than this for each work-item, the memory is busy anyway.
constexpr std::uint64_t most_loaded_bytes = 4;

bool is_plain_arithmetic(const Instruction &instruction) {
  if (const auto query = kernel::builtin_called_by(instruction))
    return is_contained(
        {kernel::builtin::global_id, kernel::builtin::global_size, kernel::builtin::global_offset},
        *query);
  return isa<ReturnInst>(instruction) ||
         (!isa<AllocaInst>(instruction) && !instruction.mayReadOrWriteMemory() &&
          (!isa<CallInst>(instruction) || isa<IntrinsicInst>(instruction)));
}

void copy_body(IRBuilder<> &build, BasicBlock &body, Instruction &id, Value *own_id) {
  ValueToValueMapTy copies;
  copies[&id] = own_id;
  for (Instruction &each : drop_end(body)) {
    Instruction *copy = build.Insert(each.clone());
    copy->setDebugLoc(each.getDebugLoc());
    RemapInstruction(copy, copies, RF_IgnoreMissingLocals | RF_NoModuleLevelChanges);
    copies[&each] = copy;
  }
}

} // namespace

// Only a variant knows that its loads are apart from its stores, and marks them so.
bool gains_by_coarsening(Function &kernel) {
  const kernel::properties facts = kernel::read_properties(kernel);
  if (facts.kind != abi::kernel_kind::range || facts.dimensions != 1 || kernel.size() != 1 ||
      kernel.getInstructionCount() > most_instructions)
    return false;
  std::uint64_t loaded = 0;
  for (const Instruction &each : kernel.front()) {
    if (each.isVolatile() || each.isAtomic()) return false;
    if (const auto *load = dyn_cast<LoadInst>(&each)) {
      if (getUnderlyingObject(load->getPointerOperand()) == kernel.getArg(0)) continue;
      if (!load->hasMetadata(LLVMContext::MD_noalias)) return false;
      loaded += kernel.getDataLayout().getTypeStoreSize(load->getType());
    } else if (!isa<StoreInst>(each) && !is_plain_arithmetic(each)) {
      return false;
    }
  }
  return loaded != 0 && loaded <= most_loaded_bytes;
}

void coarsen(BasicBlock &body, Instruction &id, Value *size) {
  Function &entry = *body.getParent();
  BasicBlock *start = BasicBlock::Create(entry.getContext(), "start", &entry);
  body.replaceAllUsesWith(start);
  IRBuilder<> build(start);
  Type *wide = build.getInt64Ty();
  Value *grid = build.CreateMul(
      build.CreateZExt(build.CreateIntrinsic(Intrinsic::nvvm_read_ptx_sreg_nctaid_x, {}), wide),
      build.CreateZExt(build.CreateIntrinsic(Intrinsic::nvvm_read_ptx_sreg_ntid_x, {}), wide));
  Value *end = build.CreateZExt(size, wide);
  Value *next = build.CreateZExt(&id, wide);

  for (const unsigned items : {abi::ptx_items_per_thread, 1U}) {
    BasicBlock *before = build.GetInsertBlock();
    BasicBlock *test = BasicBlock::Create(entry.getContext(), "test", &entry);
    BasicBlock *work = BasicBlock::Create(entry.getContext(), "work", &entry);
    BasicBlock *after = BasicBlock::Create(entry.getContext(), "after", &entry);
    build.CreateBr(test);
    build.SetInsertPoint(test);
    PHINode *first = build.CreatePHI(wide, 2);
    const auto item = [&](unsigned k) {
      return build.CreateAdd(first, build.CreateMul(grid, build.getInt64(k)));
    };
    build.CreateCondBr(build.CreateICmpULT(item(items - 1), end), work, after);

    build.SetInsertPoint(work);
    for (unsigned k = 0; k < items; ++k)
      copy_body(build, body, id, build.CreateTrunc(item(k), id.getType(), "", true, true));
    first->addIncoming(next, before);
    first->addIncoming(item(items), work);
    build.CreateBr(test);
    build.SetInsertPoint(after);
    next = first;
  }
  build.CreateRetVoid();
  body.dropAllReferences();
  body.eraseFromParent();
}

} // namespace sheaf::lower::ptx
