#include "compiler/variant/assume.hpp"

#include "compiler/kernel/kernel.hpp"
#include "compiler/lower/common/rewriting.hpp"
#include "compiler/variant/inputs.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Passes/PassBuilder.h>

#include <array>
#include <cstddef>

using namespace llvm;

namespace sheaf::variant {
namespace {

using abi::input_kind;

/// Bit i stands for input i.
using pointer_set = std::uint32_t;

SmallVector<Value *, 2> addresses_of(Instruction &access) {
  if (Value *address = getLoadStorePointerOperand(&access)) return {address};
  if (isa<AtomicRMWInst, AtomicCmpXchgInst>(access)) return {access.getOperand(0)};
  if (auto *copy = dyn_cast<MemTransferInst>(&access))
    return {copy->getRawDest(), copy->getRawSource()};
  if (auto *fill = dyn_cast<MemSetInst>(&access)) return {fill->getRawDest()};
  return {};
}

class assumptions {
public:
  explicit assumptions(Function &entry)
      : m_entry(entry), m_context(entry.getContext()), m_inputs(find_inputs(entry)) {}

  bool add(StringRef fact) {
    const bool is_apart = fact.consume_front(abi::apart_option);
    if (!is_apart && !fact.consume_front(abi::known_option)) return false;
    std::size_t index = 0;
    std::uint64_t value = 0;
    const auto [position, number] = fact.split(':');
    if (!to_integer(position, index, 10) || !to_integer(number, value, 10) ||
        index >= m_inputs.size())
      return false;
    input &subject = m_inputs[index];
    if (subject.place.kind != input_kind::pointer) return !is_apart && fix_value(subject, value);
    if (!is_apart) return fix_alignment(subject, value);
    m_apart[index] = value;
    return value >> abi::most_pointer_inputs == 0 && (value >> index & 1) == 0;
  }

  void finish() {
    require_group_size();
    add_scopes();
  }

private:
  bool fix_value(input &subject, std::uint64_t value) {
    const auto [kind, offset, bytes] = subject.place;
    const std::size_t axis = (offset - offsetof(abi::launch_geometry, local_size)) / bytes;
    if (kind == input_kind::geometry && axis < m_group_size.size()) m_group_size[axis] = value;
    if (!isUIntN(8 * bytes, value)) return false;
    for (Instruction *reader : std::exchange(subject.readers, {}))
      lower::replace(*reader, ConstantInt::get(reader->getType(), value));
    return true;
  }

  bool fix_alignment(const input &pointer, std::uint64_t bytes) {
    if (!isPowerOf2_64(bytes) || bytes > Value::MaximumAlignment) return false;
    Metadata *amount =
        ConstantAsMetadata::get(ConstantInt::get(Type::getInt64Ty(m_context), bytes));
    for (Instruction *load : pointer.readers)
      load->setMetadata(LLVMContext::MD_align, MDNode::get(m_context, amount));
    return true;
  }

  void require_group_size() {
    kernel::properties facts = kernel::read_properties(m_entry);
    std::fill(m_group_size.begin() + facts.dimensions, m_group_size.end(), 1);
    if (is_contained(m_group_size, 0U)) return;
    facts.required_group_size = m_group_size;
    kernel::write_properties(m_entry, facts);
  }

  /// The pointers that an access may go through. Empty if it may also reach memory in another way,
  /// even private memory: two copies that are apart at one end may meet there.
  pointer_set origins_of(Instruction &access) const {
    SmallVector<const Value *> objects;
    for (const Value *address : addresses_of(access))
      getUnderlyingObjects(address, objects, nullptr, 0);
    pointer_set origins = 0;
    for (const Value *object : objects) {
      const auto origin = m_pointer_read_by.find(object);
      if (origin == m_pointer_read_by.end()) return 0;
      origins |= 1U << origin->second;
    }
    return origins;
  }

  void add_scopes() {
    MDBuilder build(m_context);
    MDNode *domain = build.createAnonymousAliasScopeDomain("launch");
    SmallVector<Metadata *> scopes;
    for (const auto &[index, each] : enumerate(m_inputs)) {
      if (each.place.kind != input_kind::pointer) break;
      scopes.push_back(build.createAnonymousAliasScope(domain, "pointer " + utostr(index)));
      for (const Instruction *load : each.readers) m_pointer_read_by[load] = index;
    }
    const auto append = [&](Instruction &access, unsigned kind, pointer_set chosen) {
      SmallVector<Metadata *> list;
      for (const auto &[index, scope] : enumerate(scopes))
        if (chosen >> index & 1) list.push_back(scope);
      access.setMetadata(
          kind, MDNode::concatenate(access.getMetadata(kind), MDNode::get(m_context, list)));
    };

    for (Instruction &access : instructions(m_entry)) {
      const pointer_set origins = origins_of(access);
      pointer_set others = origins ? ~0U : 0;
      for (unsigned index = 0; index < scopes.size(); ++index)
        if (origins >> index & 1) others &= m_apart[index];
      if (others == 0) continue;
      append(access, LLVMContext::MD_alias_scope, origins);
      append(access, LLVMContext::MD_noalias, others);
    }
  }

  Function &m_entry;
  LLVMContext &m_context;
  std::vector<input> m_inputs;
  std::array<unsigned, 3> m_group_size{};
  std::array<pointer_set, abi::most_pointer_inputs> m_apart{};
  DenseMap<const Value *, unsigned> m_pointer_read_by;
};

struct variant_pass : PassInfoMixin<variant_pass> {
  std::vector<std::string> facts;

  PreservedAnalyses run(Module &module, ModuleAnalysisManager &) const {
    constexpr StringLiteral kinds[] = {"pointer", "geometry", "integer"};
    Function &entry = kernel::entry_of(module);
    for (const auto &[index, each] : enumerate(find_inputs(entry)))
      outs() << "; input " << index << ": " << kinds[static_cast<unsigned>(each.place.kind)]
             << " at " << each.place.offset << ", " << each.place.bytes << " bytes\n";
    if (Error error = assume(entry, facts))
      module.getContext().emitError(toString(std::move(error)));
    return PreservedAnalyses::none();
  }
  static bool isRequired() { return true; }
};

} // namespace

bool is_fact(StringRef word) {
  return word.starts_with(abi::known_option) || word.starts_with(abi::apart_option);
}

Error assume(Function &entry, ArrayRef<std::string> facts) {
  if (facts.empty()) return Error::success();
  assumptions made(entry);
  for (const std::string &fact : facts)
    if (!made.add(fact)) return createStringError("'" + fact + "' is no fact about this kernel");
  made.finish();
  return Error::success();
}

void register_passes(PassBuilder &builder) {
  builder.registerPipelineParsingCallback(
      [](StringRef name, ModulePassManager &passes, ArrayRef<PassBuilder::PipelineElement>) {
        if (!name.consume_front("sheaf-variant<") || !name.consume_back(">")) return false;
        SmallVector<StringRef> facts;
        name.split(facts, ';', -1, false);
        passes.addPass(variant_pass{{}, {facts.begin(), facts.end()}});
        return true;
      });
}

} // namespace sheaf::variant
