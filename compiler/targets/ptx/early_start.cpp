// Early starts: decides whether an entry can do without its non-coherent loads, as one must that
// starts while the kernel ahead is ending.
//
// Such a load is no quicker than a plain one, but ptxas may move it above stores and barriers. So
// nothing is lost if none can follow a store or a barrier.
//
// Needs: optimised code, with read-only loads marked.
#include "compiler/targets/ptx/steps.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace sheaf::targets::ptx {
namespace {

bool is_non_coherent(const Instruction &instruction) {
  const auto *const load = dyn_cast<LoadInst>(&instruction);
  return load && load->getPointerAddressSpace() == global_space &&
         load->hasMetadata(LLVMContext::MD_invariant_load);
}

bool holds_back_loads(const Instruction &instruction) {
  if (const auto *const store = dyn_cast<StoreInst>(&instruction))
    return is_contained({generic_space, global_space}, store->getPointerAddressSpace());
  if (const auto *const call = dyn_cast<CallBase>(&instruction);
      call && (call->onlyAccessesInaccessibleMemory() || call->isLifetimeStartOrEnd()))
    return false;
  return instruction.mayWriteToMemory();
}

/// The wait is not known to bring the texture cache up to date.
bool reads_images(const Module &module) {
  return any_of(module, [](const Function &function) {
    return !function.use_empty() && any_of(std::array{"tex", "tld4", "suld"}, [&](StringRef kind) {
      return function.getName().starts_with(("llvm.nvvm." + kind).str());
    });
  });
}

} // namespace

bool may_start_early(const Function &entry) {
  if (reads_images(*entry.getParent())) return false;
  SmallSetVector<const BasicBlock *, 16> later;
  for (const BasicBlock &block : entry) {
    const auto first = find_if(block, holds_back_loads);
    if (first == block.end()) continue;
    if (std::any_of(first, block.end(), is_non_coherent)) return false;
    later.insert_range(successors(&block));
  }
  for (std::size_t next = 0; next < later.size(); ++next) {
    if (any_of(*later[next], is_non_coherent)) return false;
    later.insert_range(successors(later[next]));
  }
  return true;
}

} // namespace sheaf::targets::ptx
