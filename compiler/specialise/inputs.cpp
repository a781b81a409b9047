#include "compiler/specialise/inputs.hpp"

#include "compiler/kernel/builtins.hpp"
#include "compiler/kernel/kernel.hpp"
#include "compiler/targets/common/rewriting.hpp"

#include <llvm/IR/IRBuilder.h>

#include <cstddef>
#include <map>
#include <tuple>

using namespace llvm;

namespace sheaf::specialise {
namespace {

using abi::input_kind;
using kernel::builtin;

std::optional<std::uint32_t> offset_in_closure(const LoadInst &load) {
  const Function &entry = *load.getFunction();
  const DataLayout &layout = load.getDataLayout();
  APInt offset(64, 0);
  if (!load.isSimple() || load.getPointerOperand()->stripAndAccumulateConstantOffsets(
                              layout, offset, true) != entry.getArg(0))
    return std::nullopt;
  // Code that never runs may read anywhere, and the runtime reads every input.
  const std::uint64_t size = kernel::read_properties(entry).closure_size;
  if (offset.uge(size) || layout.getTypeStoreSize(load.getType()) > size - offset.getZExtValue())
    return std::nullopt;
  return offset.getZExtValue();
}

/// The host's calling convention passes some small structures as integers.
void read_pointers_as_such(Function &entry) {
  for (IntToPtrInst *pointer : targets::instructions_of<IntToPtrInst>(entry))
    if (auto *load = dyn_cast<LoadInst>(pointer->getOperand(0));
        load && load->getType()->isIntegerTy(64) && offset_in_closure(*load))
      targets::replace(*pointer, IRBuilder<>(load).CreateAlignedLoad(pointer->getType(),
                                                                     load->getPointerOperand(),
                                                                     load->getAlign()));
}

class input_finder {
public:
  explicit input_finder(Function &entry) {
    for (LoadInst *load : targets::instructions_of<LoadInst>(entry)) add_field(*load);

    const kernel::properties facts = kernel::read_properties(entry);
    const auto add_query = [&](builtin query, std::size_t array) {
      for (CallInst *call : kernel::calls_to(entry, query))
        if (const std::uint64_t axis = kernel::constant_argument(*call, 0); axis < facts.dimensions)
          readers_of(array, axis).push_back(call);
    };
    add_query(builtin::global_size, offsetof(abi::launch_geometry, global_size));
    add_query(builtin::global_offset, offsetof(abi::launch_geometry, global_offset));
    add_query(builtin::group_count, offsetof(abi::launch_geometry, group_count));
    // The group's size shapes the code whether or not the kernel asks for it.
    if (facts.kind == abi::kernel_kind::nd_range && facts.required_group_size[0] == 0)
      for (unsigned axis = 0; axis < facts.dimensions; ++axis)
        readers_of(offsetof(abi::launch_geometry, local_size), axis);
  }

  std::vector<input> list() const {
    std::vector<input> found;
    for (const auto &[place, readers] : m_readers) {
      const auto [kind, offset, bytes] = place;
      // An address differs from run to run, and would fill the cache with variants.
      if (kind == input_kind::integer && m_readers.contains({input_kind::pointer, offset, bytes}))
        continue;
      if (found.size() <
          (kind == input_kind::pointer ? abi::most_pointer_inputs : abi::most_inputs))
        found.push_back({{kind, offset, bytes}, readers});
    }
    return found;
  }

private:
  void add_field(LoadInst &load) {
    const std::optional<std::uint32_t> offset = offset_in_closure(load);
    if (!offset) return;
    if (load.getType()->isPointerTy())
      m_readers[{input_kind::pointer, *offset, sizeof(void *)}].push_back(&load);
    else if (const auto *type = dyn_cast<IntegerType>(load.getType());
             type && is_contained({8U, 16U, 32U, 64U}, type->getBitWidth()))
      m_readers[{input_kind::integer, *offset, type->getBitWidth() / 8}].push_back(&load);
  }

  SmallVector<Instruction *> &readers_of(std::size_t array, std::uint64_t axis) {
    constexpr std::uint32_t bytes = sizeof(std::uint64_t);
    return m_readers[{input_kind::geometry, array + axis * bytes, bytes}];
  }

  std::map<std::tuple<input_kind, std::uint32_t, std::uint32_t>, SmallVector<Instruction *>>
      m_readers;
};

} // namespace

bool keeps_its_results(const Function &entry, targets::float_unit unit) {
  return targets::rounds_one_way(entry, unit) && !kernel::has_inline_ptx(entry) &&
         (unit == targets::float_unit::cpu_scalar || unit == targets::float_unit::gpu ||
          none_of(instructions(entry), targets::updates_real_number));
}

std::vector<input> find_inputs(Function &entry) {
  read_pointers_as_such(entry);
  return input_finder(entry).list();
}

} // namespace sheaf::specialise
