// Pointer arguments: makes each pointer that the host has written into the closure an argument.
//
// Intel's GPU drivers look at a kernel's arguments to see which memory it uses. If the kernel
// follows any other pointer, they move all shared memory to the device for each launch, and take it
// from the host.
//
// Before:
//   define @sheaf_kernel(ptr %launch, ptr %closure)
//     %p = inttoptr (load i64, ptr (%closure + 16)) to ptr addrspace(1)
// After:
//   define @sheaf_kernel(ptr %launch, ptr %closure, ptr addrspace(1) %p)
//
// Needs: address spaces assigned.
#include "compiler/targets/spirv/steps.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

namespace sheaf::targets::spirv {
namespace {

/// An argument and an offset in it.
using place = std::pair<unsigned, unsigned>;

std::optional<place> source_of(const IntToPtrInst &pointer) {
  const auto *load = dyn_cast<LoadInst>(pointer.getOperand(0));
  if (!load || !load->isSimple() || pointer.getAddressSpace() != global_space) return std::nullopt;
  APInt offset(64, 0);
  const auto *argument =
      dyn_cast<Argument>(load->getPointerOperand()->stripAndAccumulateConstantOffsets(
          pointer.getDataLayout(), offset, /*AllowNonInbounds=*/true));
  if (!argument || argument->getArgNo() > abi::spirv_closure_argument || !offset.isIntN(32))
    return std::nullopt;
  return place(argument->getArgNo(), offset.getZExtValue());
}

std::uint64_t argument_bytes(const Function &entry) {
  std::uint64_t bytes = 0;
  for (const Argument &each : entry.args())
    bytes += alignTo(std::max<std::uint64_t>(
                         each.getPassPointeeByValueCopySize(entry.getDataLayout()), sizeof(void *)),
                     sizeof(void *));
  return bytes;
}

Function &with_more_pointers(Function &entry, std::size_t count) {
  SmallVector<Type *> parameters(entry.getFunctionType()->params());
  parameters.append(count, PointerType::get(entry.getContext(), global_space));
  Function *longer = Function::Create(FunctionType::get(entry.getReturnType(), parameters, false),
                                      entry.getLinkage(), "");
  entry.getParent()->getFunctionList().insert(entry.getIterator(), longer);
  longer->copyAttributesFrom(&entry);
  longer->copyMetadata(&entry, 0);
  longer->takeName(&entry);
  longer->splice(longer->end(), &entry);
  for (Argument &each : entry.args()) each.replaceAllUsesWith(longer->getArg(each.getArgNo()));
  entry.eraseFromParent();
  return *longer;
}

} // namespace

SmallVector<abi::spirv_pointer> pass_pointers_as_arguments(Module &module,
                                                           std::uint32_t closure_size) {
  Function &entry = *module.getFunction(abi::spirv_entry);
  const std::uint64_t room = (abi::spirv_argument_bytes - argument_bytes(entry)) / sizeof(void *);
  MapVector<place, SmallVector<IntToPtrInst *>> found;
  for (IntToPtrInst *pointer : instructions_of<IntToPtrInst>(entry)) {
    const std::optional<place> source = source_of(*pointer);
    if (source && abi::spirv_pointer{source->first, source->second}.lies_within(closure_size) &&
        (found.size() < room || found.contains(*source)))
      found[*source].push_back(pointer);
  }

  const std::size_t first = entry.arg_size();
  Function &longer = with_more_pointers(entry, found.size());
  SmallVector<abi::spirv_pointer> table;
  for (const auto &[source, pointers] : found) {
    for (IntToPtrInst *pointer : pointers) {
      pointer->replaceAllUsesWith(longer.getArg(first + table.size()));
      RecursivelyDeleteTriviallyDeadInstructions(pointer);
    }
    table.push_back({source.first, source.second});
  }
  return table;
}

bool follows_only_arguments(Module &module) {
  return all_of(module, [](Function &each) { return instructions_of<IntToPtrInst>(each).empty(); });
}

} // namespace sheaf::targets::spirv
