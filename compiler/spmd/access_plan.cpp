#include "compiler/spmd/access_plan.hpp"

#include <llvm/IR/DataLayout.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;

namespace sheaf::spmd {
namespace {

/// Beyond this many elements between lanes, shuffles cost more than a gather.
constexpr std::int64_t largest_factor = 16;
/// An access may span this many elements for each one that it uses.
constexpr unsigned largest_waste = 4;
constexpr std::int64_t widest_gathered_bytes = 8;
/// In instructions. Without a limit, the time for a block would grow with the square of its length.
constexpr unsigned longest_search = 1000;

/// The part of an address that is not constant: `base`, plus `index` times `scale` if there is one.
struct anchor {
  const Value *base;
  const Value *index = nullptr;
  std::uint64_t scale = 0;
  bool is_signed = true;

  bool operator==(const anchor &) const = default;
};

struct located_access {
  anchor object;
  std::int64_t offset;
  std::int64_t size;
};

bool is_plain_access(const Instruction &instruction) {
  if (const auto *load = dyn_cast<LoadInst>(&instruction)) return load->isSimple();
  const auto *store = dyn_cast<StoreInst>(&instruction);
  return store && store->isSimple();
}

/// Takes the constant out of an index such as `3 * i + 1`, and returns it. LLVM leaves it in where
/// the index is an `int`, or serves several arrays.
std::int64_t split_index(anchor &address) {
  using namespace PatternMatch;
  const auto *const widened = dyn_cast<CastInst>(address.index);
  if (widened && isa<SExtInst, ZExtInst>(widened)) {
    address.index = widened->getOperand(0);
    address.is_signed = isa<SExtInst>(widened) || widened->hasNonNeg();
  }
  const Value *rest = nullptr;
  const APInt *constant = nullptr;
  const bool is_exact = address.index->getType()->isIntegerTy(64)
                            ? match(address.index, m_AddLike(m_Value(rest), m_APInt(constant)))
                        : address.is_signed
                            ? match(address.index, m_NSWAddLike(m_Value(rest), m_APInt(constant)))
                            : match(address.index, m_NUWAddLike(m_Value(rest), m_APInt(constant)));
  if (!is_exact || !constant->isSignedIntN(32) || (!address.is_signed && constant->isNegative()))
    return 0;
  address.index = rest;
  return constant->getSExtValue();
}

/// Size 0 stands for a type whose vectors are not laid out like its arrays.
located_access locate(const Instruction &access) {
  const DataLayout &layout = access.getDataLayout();
  APInt offset(64, 0);
  anchor object{
      getLoadStorePointerOperand(&access)->stripAndAccumulateConstantOffsets(layout, offset, true)};
  if (const auto *element = dyn_cast<GetElementPtrInst>(object.base);
      element && element->getNumIndices() == 1) {
    object = {element->getPointerOperand()->stripAndAccumulateConstantOffsets(layout, offset, true),
              element->getOperand(1), layout.getTypeAllocSize(element->getSourceElementType())};
    offset += split_index(object) * object.scale;
  }
  const std::uint64_t bits = layout.getTypeSizeInBits(getLoadStoreType(&access));
  const bool regular = bits >= 8 && bits <= 64 && isPowerOf2_64(bits);
  return {object, offset.getSExtValue(), regular ? static_cast<std::int64_t>(bits / 8) : 0};
}

/// One vector access then does just what the lanes would, in step.
bool is_volatile_run(const Instruction &access, const shape_analysis &shapes) {
  if (!isa<LoadInst, StoreInst>(access) || !access.isVolatile() || access.isAtomic()) return false;
  const shape &address = shapes[getLoadStorePointerOperand(&access)];
  return address.affine && !address.guarded && address.stride > 0 &&
         address.stride == locate(access).size;
}

/// Whether two accesses are sure not to touch the same byte in one work-item.
bool are_apart(const located_access &a, const located_access &b) {
  return a.object == b.object && a.size != 0 && b.size != 0 &&
         (a.offset + a.size <= b.offset || b.offset + b.size <= a.offset);
}

/// Groups `first` with later accesses to the same `span` bytes, provided that nothing in between
/// could notice the move. Loads move up to the first load, and stores down to the last store.
access_group collect_fields(Instruction &first, std::int64_t span,
                            const SmallPtrSetImpl<Instruction *> &grouped) {
  const located_access origin = locate(first);
  const bool loads = isa<LoadInst>(first);
  SmallVector<Instruction *> members{&first};
  SmallVector<located_access> fields{origin};
  SmallVector<located_access> stores_passed;
  std::int64_t lowest = origin.offset;
  std::int64_t highest = origin.offset;

  unsigned searched = 0;
  for (Instruction *next = first.getNextNode(); next && ++searched <= longest_search;
       next = next->getNextNode()) {
    if (!is_plain_access(*next)) {
      if (loads ? next->mayWriteToMemory() : next->mayReadOrWriteMemory()) break;
      continue;
    }
    const located_access field = locate(*next);
    const auto is_apart = [&](const located_access &other) { return are_apart(field, other); };
    if (next->getOpcode() == first.getOpcode() && !grouped.contains(next) &&
        all_of(fields, is_apart) && all_of(stores_passed, is_apart) && field.size == origin.size &&
        (field.offset - origin.offset) % origin.size == 0 &&
        std::max(highest, field.offset) - std::min(lowest, field.offset) < span) {
      members.push_back(next);
      fields.push_back(field);
      lowest = std::min(lowest, field.offset);
      highest = std::max(highest, field.offset);
    } else if (!loads) {
      if (!all_of(fields, is_apart)) break;
    } else if (isa<StoreInst>(next)) {
      // If this store is in an earlier group, that group's other stores may happen here too.
      if (field.object != origin.object || grouped.contains(next)) break;
      stores_passed.push_back(field);
    }
  }

  access_group group;
  group.factor = (highest - lowest) / origin.size + 1;
  for (const auto &[access, field] : zip(members, fields))
    group.members.push_back({access, static_cast<unsigned>((field.offset - lowest) / origin.size)});
  return group;
}

access_group plan_access(Instruction &access, const shape &address, unsigned lanes,
                         const target &processor, const SmallPtrSetImpl<Instruction *> &grouped) {
  const auto alone = [&](access_pattern pattern) {
    return access_group{pattern, 1, {{&access, 0}}};
  };
  const std::int64_t size = locate(access).size;
  if (address.is_flat()) return alone(access_pattern::same_address);
  if (size == 0) return alone(access_pattern::scattered);
  if (address.stride == size) return alone(access_pattern::contiguous);
  if (address.stride == -size) return alone(access_pattern::reversed);

  const bool loads = isa<LoadInst>(access);
  if (address.stride > 0 && address.stride % size == 0 && address.stride <= largest_factor * size) {
    access_group group = collect_fields(access, address.stride, grouped);
    group.pattern = access_pattern::interleaved;
    group.factor = address.stride / size;
    // A store has to mask its gaps, which may belong to another thread.
    const unsigned allowed = loads || processor.has_mask_registers ? largest_waste : 1;
    if (group.factor <= group.members.size() * allowed) return group;
  }
  if (size >= 4 && lanes >= least_lanes_for_blocks) {
    access_group group = collect_fields(access, block_bytes, grouped);
    const std::size_t least_members = loads ? group.factor / 2 + 1 : group.factor;
    if (group.moves_blocks() && group.members.size() >= least_members) return group;
  }
  access_group group = collect_fields(access, widest_gathered_bytes, grouped);
  if (isPowerOf2_32(group.factor) && (loads || group.factor == group.members.size())) return group;
  return alone(access_pattern::scattered);
}

} // namespace

const access_group::member &access_group::leader() const {
  return isa<LoadInst>(members.front().access) ? members.front() : members.back();
}

bool access_group::moves_blocks() const {
  return pattern == access_pattern::scattered &&
         factor * locate(*leader().access).size == block_bytes;
}

std::vector<access_group> plan_accesses(BasicBlock &block, const shape_analysis &shapes,
                                        const target &processor) {
  std::vector<access_group> groups;
  SmallPtrSet<Instruction *, 16> grouped;
  for (Instruction &access : block) {
    if (is_volatile_run(access, shapes))
      groups.push_back({access_pattern::contiguous, 1, {{&access, 0}}});
    if (!is_plain_access(access) || shapes[&access].is_uniform() || grouped.contains(&access))
      continue;
    groups.push_back(plan_access(access, shapes[getLoadStorePointerOperand(&access)],
                                 shapes.lanes(), processor, grouped));
    for (const access_group::member &member : groups.back().members) grouped.insert(member.access);
  }
  return groups;
}

} // namespace sheaf::spmd
