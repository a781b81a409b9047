#include "compiler/kernel/closure_hints.hpp"

#include <llvm/IR/Constants.h>
#include <llvm/IR/Metadata.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace sheaf::kernel {
namespace {

/// Holds a node of an offset and a value for each word.
constexpr StringLiteral list_name = "sheaf.closure_hints";

} // namespace

std::optional<std::uint64_t> closure_hints::value_at(unsigned offset, unsigned bytes) const {
  std::uint64_t value = 0;
  for (unsigned part = 0; part < bytes; part += 4) {
    const auto word = words.find(offset + part);
    if (word == words.end()) return std::nullopt;
    value |= std::uint64_t{word->second} << (8 * part);
  }
  return value;
}

closure_hints read_closure_hints(const Module &kernel) {
  closure_hints hints;
  if (const NamedMDNode *list = kernel.getNamedMetadata(list_name))
    for (const MDNode *pair : list->operands()) {
      const auto number = [&](unsigned index) {
        return mdconst::extract<ConstantInt>(pair->getOperand(index))->getZExtValue();
      };
      hints.words[number(0)] = number(1);
    }
  return hints;
}

void write_closure_hints(Module &kernel, const closure_hints &hints) {
  LLVMContext &context = kernel.getContext();
  const auto number = [&](std::uint32_t value) {
    return ConstantAsMetadata::get(ConstantInt::get(Type::getInt32Ty(context), value));
  };
  for (const auto &[offset, value] : hints.words)
    kernel.getOrInsertNamedMetadata(list_name)->addOperand(
        MDNode::get(context, {number(offset), number(value)}));
}

} // namespace sheaf::kernel
