// Moves 16 bytes for each lane with one instruction, and transposes in registers. That is a quarter
// of the loads that gathers of four floats would take, and of the addresses too.
#include "compiler/spmd/widen.hpp"

#include "compiler/spmd/slice.hpp"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;

namespace sheaf::spmd {
namespace {

using vectors = SmallVector<Value *, 4>;

/// Each of `rows` is two blocks side by side. Transposes both squares, with the shuffles that x86
/// calls unpacking.
vectors transpose(lane_builder &b, vectors rows) {
  const unsigned side = rows.size(), half = side / 2;
  const auto unpack = [&](Value *even, Value *odd, unsigned first) {
    SmallVector<int> order;
    for (const unsigned square : {0U, side})
      for (unsigned at = square + first; at < square + first + half; ++at)
        order.append({int(at), int(at + 2 * side)});
    return b.CreateShuffleVector(even, odd, order);
  };
  for (unsigned done = 1; done < side; done *= 2) {
    vectors next;
    for (unsigned row = 0; row < half; ++row)
      for (const unsigned first : {0U, half})
        next.push_back(unpack(rows[row], rows[row + half], first));
    rows = next;
  }
  return rows;
}

class block_mover {
public:
  block_mover(lane_builder &builder, const access_group &group)
      : b(builder), m_group(group), m_side(group.factor),
        m_element(m_side == 4 ? b.getFloatTy() : b.getDoubleTy()),
        m_block(FixedVectorType::get(m_element, m_side)) {
    const access_group::member &lowest =
        *find_if(group.members, [](const auto &each) { return each.slot == 0; });
    m_alignment = getLoadStoreAlignment(lowest.access);
    const auto [leader, slot] = group.leader();
    APInt fixed(64, 0);
    Value *base = getLoadStorePointerOperand(leader)->stripAndAccumulateConstantOffsets(
        leader->getDataLayout(), fixed, true);
    m_offset = b.getInt(fixed - std::uint64_t{slot} * (block_bytes / m_side));
    // In a loop along a row, the lanes' bases can then be extracted once.
    using namespace PatternMatch;
    if (Value *start = nullptr, *shared = nullptr;
        match(base, m_PtrAdd(m_Value(start), m_Value(shared))) && b.shapes[shared].is_uniform() &&
        shared->getType() == m_offset->getType()) {
      base = start;
      m_offset = b.CreateAdd(b.first_lane(shared), m_offset);
    }
    m_bases = b.vector(base);
    if (b.is_full(b.mask)) return;
    // An inactive lane uses a spare place, in place of a branch.
    AllocaInst *spare = b.temporary(m_block);
    spare->setAlignment(std::max(spare->getAlign(), m_alignment));
    m_bases = b.CreateSelect(b.mask, b.CreatePtrAdd(m_bases, m_offset), b.splat(spare));
    m_offset = b.getInt64(0);
  }

  vectors load() {
    SmallVector<vectors, 4> fields(m_side);
    for (unsigned first = 0; first < b.lanes; first += 2 * m_side) {
      vectors rows;
      for (unsigned lane = first; lane < first + m_side; ++lane)
        rows.push_back(concatenateVectors(b, {load_block(lane), load_block(lane + m_side)}));
      for (auto [field, part] : zip(fields, transpose(b, rows))) field.push_back(part);
    }
    vectors values;
    for (const auto &[access, slot] : m_group.members) {
      Value *whole =
          fields[slot].size() == 1 ? fields[slot][0] : concatenateVectors(b, fields[slot]);
      values.push_back(reinterpret(whole, access->getType()));
    }
    return values;
  }

  /// Lanes store in order, so the last work-item wins, as in a scatter.
  void store() {
    for (unsigned first = 0; first < b.lanes; first += 2 * m_side) {
      vectors fields(m_side);
      for (const auto &[access, slot] : m_group.members)
        fields[slot] =
            slice(b, reinterpret(b.vector(access->getOperand(0)), m_element), first, 2 * m_side);
      const vectors rows = transpose(b, fields);
      for (const unsigned square : {0U, m_side})
        for (unsigned row = 0; row < m_side; ++row)
          b.CreateAlignedStore(slice(b, rows[row], square, m_side),
                               address_of(first + square + row), m_alignment);
    }
  }

private:
  Value *address_of(unsigned lane) {
    return b.CreatePtrAdd(b.CreateExtractElement(m_bases, lane), m_offset);
  }

  Value *load_block(unsigned lane) {
    return b.CreateAlignedLoad(m_block, address_of(lane), m_alignment);
  }

  /// Goes through integers, since a field may be a pointer.
  Value *reinterpret(Value *lanes, Type *element) {
    Type *bits = b.vector_type(b.getIntNTy(m_element->getPrimitiveSizeInBits()));
    return b.CreateBitOrPointerCast(b.CreateBitOrPointerCast(lanes, bits), b.vector_type(element));
  }

  lane_builder &b;
  const access_group &m_group;
  unsigned m_side;
  Type *m_element;
  FixedVectorType *m_block;
  Align m_alignment;
  /// A lane's block lies at its own base plus the shared offset.
  Value *m_bases, *m_offset;
};

} // namespace

SmallVector<Value *, 4> widen_block_access(lane_builder &builder, const access_group &group) {
  block_mover mover(builder, group);
  if (isa<LoadInst>(group.leader().access)) return mover.load();
  mover.store();
  return {};
}

} // namespace sheaf::spmd
