// Widens loads and stores. No inactive lane touches memory, except that a load of interleaved
// fields may read the gaps between bytes that it needs.
#include "compiler/spmd/widen.hpp"

#include <llvm/ADT/BitVector.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/MDBuilder.h>

using namespace llvm;

namespace sheaf::spmd {
namespace {

/// The values that a group loads, in the order of its members. Empty for stores.
using loaded_values = SmallVector<Value *, 4>;

Value *address_of(Instruction &access) { return getLoadStorePointerOperand(&access); }
Value *stored_value(Instruction &store) { return cast<StoreInst>(store).getValueOperand(); }

Instruction *with_type_tag(Instruction *widened, const Instruction &scalar) {
  widened->copyMetadata(scalar, {LLVMContext::MD_tbaa});
  return widened;
}

bool is_all_ones(const Value *mask) {
  return isa<Constant>(mask) && cast<Constant>(mask)->isAllOnesValue();
}

Instruction *load_run(lane_builder &b, Type *type, Value *address, Align alignment, Value *mask) {
  if (is_all_ones(mask)) return b.CreateAlignedLoad(type, address, alignment);
  return b.CreateMaskedLoad(type, address, alignment, mask);
}

Instruction *store_run(lane_builder &b, Value *data, Value *address, Align alignment, Value *mask) {
  if (is_all_ones(mask)) return b.CreateAlignedStore(data, address, alignment);
  return b.CreateMaskedStore(data, address, alignment, mask);
}

/// The alignment that holds in every lane. Lane 0 may be inactive, so its address proves nothing.
Align lane_alignment(lane_builder &b, Instruction &access) {
  return commonAlignment(getLoadStoreAlignment(&access),
                         std::abs(b.shapes[address_of(access)].stride));
}

loaded_values access_same_address(lane_builder &b, Instruction &access) {
  Instruction *copy = access.clone();
  copy->replaceUsesOfWith(address_of(access), b.first_lane(address_of(access)));
  if (isa<LoadInst>(access)) return {b.splat(b.Insert(copy))};

  // The last work-item wins, as it would in scalar code. The position must be valid with an empty
  // mask too: LLVM may hoist the extraction, and its x86 code reads the stack wherever a poison
  // position points.
  Value *bits = b.CreateOr(b.CreateFreeze(b.mask_bits(b.mask)), 1);
  Value *from_top = b.CreateBinaryIntrinsic(Intrinsic::ctlz, bits, b.getTrue());
  Value *last = b.CreateSub(b.getIntN(b.lanes, b.lanes - 1), from_top);
  copy->setOperand(0, b.CreateExtractElement(b.vector(stored_value(access)), last));
  b.Insert(copy);
  return {};
}

loaded_values access_contiguous(lane_builder &b, Instruction &access, bool reversed) {
  const auto in_order = [&](Value *lanes) {
    return reversed ? b.CreateVectorReverse(lanes) : lanes;
  };
  Type *element = getLoadStoreType(&access);
  Value *lowest = b.first_lane(address_of(access));
  if (reversed) lowest = b.CreateGEP(element, lowest, b.getInt64(1 - std::int64_t{b.lanes}));
  Value *mask = b.is_full(b.mask) ? b.mask : in_order(b.mask);
  const Align alignment = lane_alignment(b, access);
  if (isa<LoadInst>(access))
    return {in_order(
        with_type_tag(load_run(b, b.vector_type(element), lowest, alignment, mask), access))};
  with_type_tag(store_run(b, in_order(b.vector(stored_value(access))), lowest, alignment, mask),
                access);
  return {};
}

loaded_values separate_fields(lane_builder &b, const access_group &group, Value *whole) {
  loaded_values fields;
  for (const auto &[access, slot] : group.members)
    fields.push_back(b.CreateBitOrPointerCast(
        b.CreateShuffleVector(whole, createStrideMask(slot, group.factor, b.lanes)),
        b.vector_type(access->getType())));
  return fields;
}

Value *interleave_fields(lane_builder &b, const access_group &group, Type *element) {
  SmallVector<Value *> fields(group.factor, PoisonValue::get(b.vector_type(element)));
  for (const auto &[access, slot] : group.members)
    fields[slot] =
        b.CreateBitOrPointerCast(b.vector(stored_value(*access)), b.vector_type(element));
  return b.CreateShuffleVector(concatenateVectors(b, fields),
                               createInterleaveMask(b.lanes, group.factor));
}

loaded_values access_interleaved(lane_builder &b, const access_group &group) {
  Instruction &leader = *group.leader().access;
  Type *element = getLoadStoreType(&leader);
  const std::uint64_t size = leader.getDataLayout().getTypeStoreSize(element);
  BitVector used(group.factor);
  for (const auto &[access, slot] : group.members) {
    if (getLoadStoreType(access) != element) element = b.getIntNTy(8 * size);
    used.set(slot);
  }
  Value *lowest = b.CreateGEP(element, b.first_lane(address_of(leader)),
                              b.getInt64(-std::int64_t{group.leader().slot}));
  const Align alignment = commonAlignment(lane_alignment(b, leader), size);

  // Finds the lane whose mask bit decides for each element. Nothing is read beyond the last field
  // of a lane, unless the next lane is sure to follow.
  const bool loads = isa<LoadInst>(leader);
  if (loads) used.set(0, used.find_last());
  const unsigned count = group.factor * b.lanes;
  SmallVector<int, 64> deciders;
  for (unsigned index = 0; index < count; ++index) {
    const unsigned lane = index / group.factor;
    const bool bridges = loads && b.is_full(b.mask) && lane + 1 < b.lanes;
    deciders.push_back(used[index % group.factor] || bridges ? lane : b.lanes);
  }
  Value *mask = b.CreateShuffleVector(b.mask, b.no_lanes(), deciders);

  if (loads)
    return separate_fields(
        b, group, load_run(b, FixedVectorType::get(element, count), lowest, alignment, mask));
  store_run(b, interleave_fields(b, group, element), lowest, alignment, mask);
  return {};
}

loaded_values access_by_pattern(lane_builder &b, const access_group &group) {
  Instruction &leader = *group.leader().access;
  switch (group.pattern) {
  case access_pattern::same_address: return access_same_address(b, leader);
  case access_pattern::interleaved: return access_interleaved(b, group);
  default: return access_contiguous(b, leader, group.pattern == access_pattern::reversed);
  }
}

/// A masked access cannot be volatile. But the optimiser neither moves nor drops one that stands
/// between two statements which may do anything with its memory.
loaded_values access_volatile(lane_builder &b, Instruction &access) {
  Value *const address = b.first_lane(address_of(access));
  InlineAsm *const anything = InlineAsm::get(
      FunctionType::get(b.getVoidTy(), address->getType(), false), "", "r,~{memory}", true);
  b.CreateCall(anything, address)->setDoesNotThrow();
  const loaded_values values = access_contiguous(b, access, false);
  b.CreateCall(anything, address)->setDoesNotThrow();
  return values;
}

/// Null for a store.
Value *access_scattered(lane_builder &b, Instruction &access, Value *addresses) {
  const Align alignment = getLoadStoreAlignment(&access);
  if (isa<LoadInst>(access))
    return with_type_tag(
        b.CreateMaskedGather(b.vector_type(access.getType()), addresses, alignment, b.mask),
        access);
  with_type_tag(b.CreateMaskedScatter(b.vector(stored_value(access)), addresses, alignment, b.mask),
                access);
  return nullptr;
}

/// A gather costs the same for each lane, whatever the element's size, so neighbouring fields move
/// as one word.
loaded_values access_scattered_words(lane_builder &b, const access_group &group) {
  const access_group::member &lowest = *find_if(group.members, [](auto &m) { return m.slot == 0; });
  Instruction &leader = *group.leader().access;
  const unsigned bits = leader.getDataLayout().getTypeSizeInBits(getLoadStoreType(&leader));
  Type *element = b.getIntNTy(bits);
  Type *words = b.vector_type(b.getIntNTy(bits * group.factor));
  Value *addresses = b.CreateGEP(element, b.vector(address_of(leader)),
                                 b.getInt64(-std::int64_t{group.leader().slot}));
  const Align alignment = getLoadStoreAlignment(lowest.access);
  if (isa<StoreInst>(leader)) {
    Value *whole = b.CreateFreeze(interleave_fields(b, group, element));
    b.CreateMaskedScatter(b.CreateBitCast(whole, words), addresses, alignment, b.mask);
    return {};
  }
  Value *whole = b.CreateMaskedGather(words, addresses, alignment, b.mask);
  return separate_fields(
      b, group, b.CreateBitCast(whole, FixedVectorType::get(element, b.lanes * group.factor)));
}

/// Computes a guarded value's vector anew, so that the usual path need not compute it at all.
Value *recompute(lane_builder &b, Value *scalar, DenseMap<Value *, Value *> &done) {
  if (!b.shapes[scalar].guarded || isa<PHINode, LoadInst>(scalar)) return b.vector(scalar);
  if (Value *known = done.lookup(scalar)) return known;
  Value *result = widen_operation(b, *cast<Instruction>(scalar),
                                  [&](Value *operand) { return recompute(b, operand, done); });
  return done[scalar] = result;
}

loaded_values access_guarded(lane_builder &b, const access_group &group) {
  Instruction &leader = *group.leader().access;
  BasicBlock *regular = b.new_block("regular");
  BasicBlock *irregular = b.new_block("irregular");
  BasicBlock *after = b.new_block("accessed");
  b.CreateCondBr(b.CreateFreeze(b.guard(address_of(leader))), regular, irregular,
                 MDBuilder(b.getContext()).createLikelyBranchWeights());

  b.SetInsertPoint(regular);
  loaded_values values = access_by_pattern(b, group);
  b.CreateBr(after);

  b.SetInsertPoint(irregular);
  DenseMap<Value *, Value *> done;
  Value *addresses = recompute(b, address_of(leader), done);
  loaded_values gathered;
  for (const auto &[access, slot] : group.members) {
    const std::int64_t distance = std::int64_t{slot} - group.leader().slot;
    gathered.push_back(access_scattered(
        b, *access, b.CreateGEP(getLoadStoreType(access), addresses, b.getInt64(distance))));
    b.GetInsertBlock()->back().setMetadata(rare_marker, MDNode::get(b.getContext(), {}));
  }
  irregular = b.GetInsertBlock();
  b.CreateBr(after);

  b.SetInsertPoint(after);
  for (unsigned index = 0; index < values.size(); ++index) {
    PHINode *either = b.CreatePHI(values[index]->getType(), 2);
    either->addIncoming(values[index], regular);
    either->addIncoming(gathered[index], irregular);
    values[index] = either;
  }
  return values;
}

} // namespace

void widen_access(lane_builder &builder, const access_group &group) {
  Instruction &leader = *group.leader().access;
  loaded_values values;
  if (leader.isVolatile())
    values = access_volatile(builder, leader);
  else if (group.moves_blocks())
    values = widen_block_access(builder, group);
  else if (group.pattern == access_pattern::scattered && group.factor > 1)
    values = access_scattered_words(builder, group);
  else if (group.pattern == access_pattern::scattered)
    values = {access_scattered(builder, leader, builder.vector(address_of(leader)))};
  else if (builder.shapes[address_of(leader)].guarded)
    values = access_guarded(builder, group);
  else
    values = access_by_pattern(builder, group);
  for (const auto &[member, value] : zip(group.members, values))
    builder.define(member.access, {.vector = value});
  // Under its guard the load was made once, for all lanes.
  if (builder.shapes[&leader].guarded)
    builder.define(&leader, {builder.CreateExtractElement(values[0], std::uint64_t{0}),
                             builder.guard(address_of(leader)), values[0]});
}

} // namespace sheaf::spmd
