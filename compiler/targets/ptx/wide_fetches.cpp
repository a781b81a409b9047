// Wide fetches: in a kernel whose groups are stacked, a loop's small loads bring 256 bytes into L2.
//
// Such a kernel walks along a row with a few work-items, so each trip would otherwise wait for
// memory to bring the next few bytes. An explicit prefetch costs more than it saves.
//   ld.global.nc.u16    =>    ld.global.nc.L2::256B.u16
//
// Needs: optimised code, with read-only loads marked; sm_80 and PTX 7.4.
#include "compiler/targets/ptx/steps.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>

using namespace llvm;

namespace sheaf::targets::ptx {
namespace {

/// Whether an address comes from something that the loop has read, and so may be anywhere.
bool is_gathered(LoadInst &load, const Loop &loop) {
  SmallSetVector<Value *, 16> sources;
  sources.insert(load.getPointerOperand());
  for (std::size_t next = 0; next < sources.size(); ++next) {
    auto *const step = dyn_cast<Instruction>(sources[next]);
    if (!step || !loop.contains(step)) continue;
    if (step->mayReadFromMemory()) return true;
    sources.insert(step->op_begin(), step->op_end());
  }
  return false;
}

unsigned bits_of(const LoadInst &load) { return load.getType()->getPrimitiveSizeInBits(); }

void fetch_widely(LoadInst &load) {
  IRBuilder<> build(&load);
  // PTX has no register of 8 bits.
  Type *const held = build.getIntNTy(std::max(bits_of(load), 16U));
  auto *const signature = FunctionType::get(held, {load.getPointerOperandType()}, false);
  CallInst *const fetch = build.CreateCall(
      InlineAsm::get(signature, "ld.global.nc.L2::256B.u" + utostr(bits_of(load)) + " $0, [$1];",
                     held->isIntegerTy(16) ? "=h,l" : "=r,l", false),
      {load.getPointerOperand()});
  fetch->setOnlyReadsMemory();
  replace(load, build.CreateBitCast(build.CreateTrunc(fetch, build.getIntNTy(bits_of(load))),
                                    load.getType()));
}

} // namespace

void widen_fetches(Function &entry) {
  if (!entry.hasFnAttribute(stacks_groups_attribute)) return;
  const DominatorTree dominators(entry);
  const LoopInfo loops(dominators);
  for (const Loop *loop : loops.getLoopsInPreorder()) {
    if (!loop->isInnermost()) continue;
    SmallVector<LoadInst *> loads;
    for (BasicBlock *block : loop->blocks())
      for (Instruction &each : *block)
        if (auto *const load = dyn_cast<LoadInst>(&each);
            load && load->getPointerAddressSpace() == global_space &&
            load->hasMetadata(LLVMContext::MD_invariant_load))
          loads.push_back(load);
    // The back end can join loads that are aligned to more than their size, which gains more.
    if (any_of(loads, [](LoadInst *load) {
          return load->getAlign().value() * 8 > std::max(bits_of(*load), 16U);
        }))
      continue;
    erase_if(loads, [&](LoadInst *load) {
      return !is_contained({8U, 16U, 32U}, bits_of(*load)) ||
             load->getAlign().value() * 8 < bits_of(*load) || is_gathered(*load, *loop);
    });
    for (LoadInst *load : loads) fetch_widely(*load);
  }
}

} // namespace sheaf::targets::ptx
