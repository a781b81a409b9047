#include "compiler/specialise/assume.hpp"

#include "compiler/kernel/kernel.hpp"
#include "compiler/specialise/hidden_constants.hpp"
#include "compiler/specialise/inputs.hpp"
#include "compiler/specialise/offsets.hpp"
#include "compiler/targets/common/rewriting.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Passes/PassBuilder.h>

#include <array>
#include <cstddef>

using namespace llvm;

namespace sheaf::specialise {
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
    const StringRef option = fact.take_front(fact.find('=') + 1);
    const auto [position, number] = fact.drop_front(option.size()).split(':');
    std::size_t index = 0;
    std::uint64_t value = 0;
    if (!to_integer(position, index, 10) || !to_integer(number, value, 10)) return false;
    if (option == abi::ids_option) {
      if (index >= m_id_limits.size()) return false;
      m_id_limits[index] = value;
      return true;
    }
    if (index >= m_inputs.size()) return false;
    const input &subject = m_inputs[index];
    const bool is_pointer = subject.place.kind == input_kind::pointer;
    if (option == abi::known_option)
      return is_pointer ? fix_alignment(subject, value) : fix_value(subject, value);
    if (!is_pointer) return false;
    if (option == abi::apart_option) {
      m_apart[index] = value;
      return value >> abi::most_pointer_inputs == 0 && (value >> index & 1) == 0;
    }
    (option == abi::before_option ? m_before : m_after)[index] = value;
    return is_fact(fact) && isUInt<63>(value);
  }

  void finish(targets::float_unit unit) {
    targets::drop_fast_math(m_entry);
    // A GPU keeps denormals and has one NaN, and its driver would see through the fences.
    if (unit != targets::float_unit::gpu && !m_values.empty())
      hide_new_constants(m_entry, to_vector(make_first_range(m_values)));
    for (const auto &[reader, value] : m_values)
      targets::replace(*reader, ConstantInt::get(reader->getType(), value));
    require_group_size();
    add_scopes();
  }

private:
  bool fix_value(const input &subject, std::uint64_t value) {
    const auto [kind, offset, bytes] = subject.place;
    const std::size_t axis = (offset - offsetof(abi::launch_geometry, local_size)) / bytes;
    if (kind == input_kind::geometry && axis < m_group_size.size()) m_group_size[axis] = value;
    for (Instruction *reader : subject.readers) m_values[reader] = value;
    return isUIntN(8 * bytes, value);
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

  /// The pointers within whose blocks an access stays. Empty if the access may also reach other
  /// memory, even private memory: two copies that are apart at one end may overlap in that memory.
  pointer_set origins_of(Instruction &access, offset_bounds &offsets) const {
    pointer_set origins = 0;
    for (Value *address : addresses_of(access)) {
      SmallVector<const Value *> objects;
      getUnderlyingObjects(address, objects, nullptr, 0);
      for (const Value *object : objects) {
        const auto origin = m_pointer_read_by.find(object);
        if (origin == m_pointer_read_by.end() || m_apart[origin->second] == 0 ||
            !block_around(origin->second).contains(offsets.touched_by(access, *address)))
          return 0;
        origins |= 1U << origin->second;
      }
    }
    return origins;
  }

  ConstantRange block_around(unsigned pointer) const {
    return {-APInt(64, m_before[pointer]), APInt(64, m_after[pointer])};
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

    offset_bounds offsets(m_entry, m_id_limits);
    for (Instruction &access : instructions(m_entry)) {
      const pointer_set origins = origins_of(access, offsets);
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
  std::array<std::uint64_t, abi::most_pointer_inputs> m_before{}, m_after{};
  std::array<std::uint64_t, 3> m_id_limits{};
  MapVector<Instruction *, std::uint64_t> m_values;
  DenseMap<const Value *, unsigned> m_pointer_read_by;
};

struct variant_pass : PassInfoMixin<variant_pass> {
  targets::float_unit unit = targets::float_unit::cpu_vector;
  std::vector<std::string> facts;

  PreservedAnalyses run(Module &module, ModuleAnalysisManager &) const {
    constexpr StringLiteral kinds[] = {"pointer", "geometry", "integer"};
    Function &entry = kernel::entry_of(module);
    if (!keeps_its_results(entry, unit)) return PreservedAnalyses::all();
    for (const auto &[index, each] : enumerate(find_inputs(entry)))
      outs() << "; input " << index << ": " << kinds[static_cast<unsigned>(each.place.kind)]
             << " at " << each.place.offset << ", " << each.place.bytes << " bytes\n";
    if (Error error = assume(entry, facts, unit))
      module.getContext().emitError(toString(std::move(error)));
    return PreservedAnalyses::none();
  }
  static bool isRequired() { return true; }
};

} // namespace

bool is_fact(StringRef word) {
  const StringRef options[] = {abi::known_option, abi::apart_option, abi::before_option,
                               abi::after_option, abi::ids_option};
  return any_of(options, [&](StringRef option) { return word.starts_with(option); });
}

Error assume(Function &entry, ArrayRef<std::string> facts, targets::float_unit unit) {
  if (facts.empty()) return Error::success();
  if (!keeps_its_results(entry, unit))
    return createStringError("a variant could change this kernel's results");
  assumptions made(entry);
  for (const std::string &fact : facts)
    if (!made.add(fact)) return createStringError("'" + fact + "' is no fact about this kernel");
  made.finish(unit);
  return Error::success();
}

void register_passes(PassBuilder &builder) {
  builder.registerPipelineParsingCallback(
      [](StringRef name, ModulePassManager &passes, ArrayRef<PassBuilder::PipelineElement>) {
        if (!name.consume_front("sheaf-variant<") || !name.consume_back(">")) return false;
        variant_pass pass;
        if (name.consume_front("gpu")) pass.unit = targets::float_unit::gpu;
        if (name.consume_front("scalar")) pass.unit = targets::float_unit::cpu_scalar;
        for (const StringRef fact : split(name, ';'))
          if (!fact.empty()) pass.facts.emplace_back(fact);
        passes.addPass(std::move(pass));
        return true;
      });
}

} // namespace sheaf::specialise
