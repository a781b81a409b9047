// Coarsening: a thread of a streaming kernel runs four neighbouring work-items, whose small loads
// and stores the back end can then join into wide accesses.
//
// Before:            After:
//   body(%id)          for (%i = %id; %i < %size / 4; %i += %grid)
//                        body(4 * %i), body(4 * %i + 1), body(4 * %i + 2), body(4 * %i + 3)
//                      for (%i = %size / 4 * 4 + %id; %i < %size; %i += %grid) body(%i)
#include "compiler/kernel/builtins.hpp"
#include "compiler/kernel/kernel.hpp"
#include "compiler/targets/ptx/steps.hpp"

#include <sheaf/abi/ptx.hpp>

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/Transforms/Utils/ValueMapper.h>

using namespace llvm;

namespace sheaf::targets::ptx {
namespace {

constexpr unsigned most_instructions = 150;
/// Four times this size is the widest load.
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

MDNode *never_unrolled(LLVMContext &context) {
  MDNode *loop = MDNode::getDistinct(
      context, {nullptr, MDNode::get(context, MDString::get(context, "llvm.loop.unroll.disable"))});
  loop->replaceOperandWith(0, loop);
  return loop;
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
  Value *grid =
      build.CreateNUWMul(build.CreateIntrinsic(Intrinsic::nvvm_read_ptx_sreg_nctaid_x, {}),
                         build.CreateIntrinsic(Intrinsic::nvvm_read_ptx_sreg_ntid_x, {}));
  const auto stride = [&](Value *first, Value *end, unsigned items) {
    BasicBlock *before = build.GetInsertBlock();
    BasicBlock *work = BasicBlock::Create(entry.getContext(), "work", &entry);
    BasicBlock *after = BasicBlock::Create(entry.getContext(), "after", &entry);
    build.CreateCondBr(build.CreateICmpULT(first, end), work, after);
    build.SetInsertPoint(work);
    PHINode *index = build.CreatePHI(id.getType(), 2);
    Value *lowest = build.CreateMul(index, build.getInt32(items), "", true, true);
    for (unsigned k = 0; k < items; ++k)
      copy_body(build, body, id, build.CreateAdd(lowest, build.getInt32(k), "", true, true));
    Value *next = build.CreateNUWAdd(index, grid);
    index->addIncoming(first, before);
    index->addIncoming(next, work);
    // The runtime gives each thread one trip.
    build.CreateCondBr(build.CreateICmpULT(next, end), work, after)
        ->setMetadata(LLVMContext::MD_loop, never_unrolled(entry.getContext()));
    build.SetInsertPoint(after);
  };
  Value *items = build.getInt32(abi::ptx_items_per_thread);
  Value *whole = build.CreateUDiv(size, items);
  stride(&id, whole, abi::ptx_items_per_thread);
  stride(build.CreateNUWAdd(build.CreateMul(whole, items), &id), size, 1);
  build.CreateRetVoid();
  body.dropAllReferences();
  body.eraseFromParent();
}

} // namespace sheaf::targets::ptx
