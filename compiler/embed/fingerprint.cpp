#include "compiler/embed/fingerprint.hpp"

#include "compiler/embed/embed.hpp"
#include "compiler/kernel/kernel.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/xxhash.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

namespace sheaf::embed {
namespace {

Type *anonymous(Type *type) {
  if (auto *array = dyn_cast<ArrayType>(type))
    return ArrayType::get(anonymous(array->getElementType()), array->getNumElements());
  auto *structure = dyn_cast<StructType>(type);
  if (!structure) return type;
  return StructType::get(type->getContext(), map_to_vector(structure->elements(), anonymous),
                         structure->isPacked());
}

/// Numbers the mangled names in type tags and alias scopes, so that they stay as distinct as
/// before.
class name_numberer {
public:
  explicit name_numberer(LLVMContext &context) : m_context(context) {}

  Metadata *rewrite(Metadata *original) {
    if (const auto known = m_done.find(original); known != m_done.end()) return known->second;
    const std::size_t number = m_done.size();
    m_done[original] = original;
    if (const auto *name = dyn_cast_or_null<MDString>(original);
        name && name->getString().contains("_Z"))
      return m_done[original] = MDString::get(m_context, "_Z" + utostr(number));

    auto *node = dyn_cast_or_null<MDTuple>(original);
    if (!node) return original;
    SmallVector<Metadata *> operands;
    for (Metadata *operand : node->operands()) operands.push_back(rewrite(operand));
    if (!node->isDistinct()) return m_done[original] = MDTuple::get(m_context, operands);
    for (const auto [index, operand] : enumerate(operands))
      node->replaceOperandWith(index, operand);
    return node;
  }

private:
  LLVMContext &m_context;
  DenseMap<Metadata *, Metadata *> m_done;
};

} // namespace

fingerprint fingerprint_of(const Module &kernel) {
  const std::unique_ptr<Module> copy = CloneModule(kernel);
  Function &entry = kernel::entry_of(*copy);
  kernel::properties facts = kernel::read_properties(entry);
  facts.name = "kernel";
  kernel::write_properties(entry, facts);
  for (GlobalVariable &variable : copy->globals())
    if (variable.hasInitializer()) variable.setName("");
  // Neither the module's flags nor its closure hints shape the CPU's code.
  for (NamedMDNode &list : make_early_inc_range(copy->named_metadata())) list.eraseFromParent();

  name_numberer names(entry.getContext());
  SmallVector<std::pair<unsigned, MDNode *>> attached;
  for (Instruction &instruction : instructions(entry)) {
    if (auto *step = dyn_cast<GetElementPtrInst>(&instruction)) {
      step->setSourceElementType(anonymous(step->getSourceElementType()));
      step->setResultElementType(anonymous(step->getResultElementType()));
    } else if (auto *variable = dyn_cast<AllocaInst>(&instruction)) {
      variable->setAllocatedType(anonymous(variable->getAllocatedType()));
    } else if (auto *scope = dyn_cast<NoAliasScopeDeclInst>(&instruction)) {
      scope->setScopeList(cast<MDNode>(names.rewrite(scope->getScopeList())));
    }
    instruction.getAllMetadataOtherThanDebugLoc(attached);
    for (const auto &[kind, node] : attached)
      instruction.setMetadata(kind, cast<MDNode>(names.rewrite(node)));
  }
  const XXH128_hash_t hash = xxh3_128bits(arrayRefFromStringRef(to_bitcode(*copy)));
  return {hash.low64, hash.high64};
}

} // namespace sheaf::embed
