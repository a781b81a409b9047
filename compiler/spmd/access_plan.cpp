#include "compiler/spmd/access_plan.hpp"

#include <llvm/IR/DataLayout.h>
#include <llvm/IR/Instructions.h>

using namespace llvm;

namespace sheaf::spmd {
namespace {

/// Beyond this many elements between lanes, shuffles cost more than a gather.
constexpr std::int64_t largest_factor = 16;
/// A load may read this many elements for each one that it uses.
constexpr unsigned largest_waste = 4;

struct located_access {
  const Value *object;
  std::int64_t offset;
  std::int64_t size;
};

bool is_plain_access(const Instruction &instruction) {
  if (const auto *load = dyn_cast<LoadInst>(&instruction)) return load->isSimple();
  const auto *store = dyn_cast<StoreInst>(&instruction);
  return store && store->isSimple();
}

/// Size 0 stands for a type whose vectors are not laid out like its arrays.
located_access locate(const Instruction &access) {
  const DataLayout &layout = access.getDataLayout();
  APInt offset(64, 0);
  const Value *object =
      getLoadStorePointerOperand(&access)->stripAndAccumulateConstantOffsets(layout, offset, true);
  const std::uint64_t bits = layout.getTypeSizeInBits(getLoadStoreType(&access));
  const bool regular = bits >= 8 && bits <= 64 && isPowerOf2_64(bits);
  return {object, offset.getSExtValue(), regular ? static_cast<std::int64_t>(bits / 8) : 0};
}

/// Adds the later accesses to the same structure, as far as nothing in between could see that
/// they have moved.
access_group collect_fields(Instruction &first, std::int64_t stride,
                            const SmallPtrSetImpl<Instruction *> &grouped) {
  const located_access origin = locate(first);
  const bool loads = isa<LoadInst>(first);
  SmallVector<std::pair<Instruction *, std::int64_t>> fields{{&first, origin.offset}};
  std::int64_t lowest = origin.offset;
  std::int64_t highest = origin.offset;

  for (Instruction *next = first.getNextNode(); next; next = next->getNextNode()) {
    if (next->getOpcode() == first.getOpcode() && is_plain_access(*next) &&
        !grouped.contains(next)) {
      const located_access field = locate(*next);
      if (field.object == origin.object && field.size == origin.size &&
          (field.offset - origin.offset) % origin.size == 0 &&
          std::max(highest, field.offset) - std::min(lowest, field.offset) < stride &&
          !is_contained(make_second_range(fields), field.offset)) {
        fields.emplace_back(next, field.offset);
        lowest = std::min(lowest, field.offset);
        highest = std::max(highest, field.offset);
        continue;
      }
    }
    if (loads ? next->mayWriteToMemory() : next->mayReadOrWriteMemory()) break;
  }

  access_group group{access_pattern::interleaved, static_cast<unsigned>(stride / origin.size), {}};
  for (const auto &[access, offset] : fields)
    group.members.push_back({access, static_cast<unsigned>((offset - lowest) / origin.size)});
  return group;
}

access_group plan_access(Instruction &access, const shape &address,
                         const SmallPtrSetImpl<Instruction *> &grouped) {
  const auto alone = [&](access_pattern pattern) {
    return access_group{pattern, 1, {{&access, 0}}};
  };
  const std::int64_t size = locate(access).size;
  if (address.is_flat()) return alone(access_pattern::same_address);
  if (!address.affine || size == 0) return alone(access_pattern::scattered);
  if (address.stride == size) return alone(access_pattern::contiguous);
  if (address.stride == -size) return alone(access_pattern::reversed);
  if (address.stride > 0 && address.stride % size == 0 && address.stride <= largest_factor * size) {
    access_group group = collect_fields(access, address.stride, grouped);
    // A store cannot cover gaps: they may belong to another thread.
    const unsigned allowed = isa<LoadInst>(access) ? largest_waste : 1;
    if (group.factor <= group.members.size() * allowed) return group;
  }
  return alone(access_pattern::scattered);
}

} // namespace

const access_group::member &access_group::leader() const {
  return isa<LoadInst>(members.front().access) ? members.front() : members.back();
}

std::vector<access_group> plan_accesses(BasicBlock &block, const shape_analysis &shapes) {
  std::vector<access_group> groups;
  SmallPtrSet<Instruction *, 16> grouped;
  for (Instruction &access : block) {
    if (!is_plain_access(access) || shapes[&access].is_uniform() || grouped.contains(&access))
      continue;
    groups.push_back(plan_access(access, shapes[getLoadStorePointerOperand(&access)], grouped));
    for (const access_group::member &member : groups.back().members) grouped.insert(member.access);
  }
  return groups;
}

} // namespace sheaf::spmd
