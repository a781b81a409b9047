// Gives each gather and scatter the form that is quickest.
//
// A gather instruction costs about the same however many lanes it serves, and serves twice as many
// with 32-bit indices. LLVM uses such indices only for one address pattern, which its optimiser
// takes apart:
//
// Before:                                    After:
//   %wide = zext nneg <16 x i32> %i            %wide = sext <16 x i32> %i
//   %row  = gep float, %base, %wide            %at   = gep float, (gep float, %base, %k), %wide
//   %at   = gep float, %row, %k
//
// Where no instruction exists or pays, lanes go one by one. LLVM would branch for each lane; here
// an inactive lane uses a spare place on the stack. An index from memory is loaded again for each
// lane. That takes four instructions a lane, so only so many accesses get it, those in the deepest
// loops first. The others keep their instruction, or become a loop over the active lanes.
//
// Needs: no InstCombine or LICM afterwards, which would undo this step.
#include "compiler/spmd/lane_builder.hpp"
#include "compiler/targets/cpu/lane_loop.hpp"
#include "compiler/targets/cpu/steps.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

#include <map>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace sheaf::targets::cpu {
namespace {

constexpr unsigned most_unrolled_lanes = 1024;

/// Stack memory that all loops share, by type and by whether it holds the addresses.
using slot_table = std::map<std::pair<Type *, bool>, AllocaInst *>;

/// `base + index * scale`, where only the index differs between lanes.
struct indexed_address {
  Value *base = nullptr;
  Value *index = nullptr;
  std::uint64_t scale = 0;
};

Value *as_scalar(Value *value) {
  return value->getType()->isVectorTy() ? getSplatValue(value) : value;
}

/// The result has no base if the addresses have some other form.
indexed_address take_apart(IRBuilder<> &b, Value *addresses) {
  if (Value *same = as_scalar(addresses)) return {same};
  auto *step = dyn_cast<GetElementPtrInst>(addresses);
  if (!step) return {};
  indexed_address found = take_apart(b, step->getPointerOperand());
  if (!found.base) return {};
  for (auto part = gep_type_begin(step); part != gep_type_end(step); ++part) {
    if (part.isStruct()) return {};
    const std::uint64_t scale = part.getSequentialElementStride(step->getDataLayout());
    if (Value *same = as_scalar(part.getOperand())) {
      found.base = b.CreateGEP(ArrayType::get(b.getInt8Ty(), scale), found.base, same);
    } else if (found.index) {
      return {};
    } else {
      found.index = part.getOperand();
      found.scale = scale;
    }
  }
  return found;
}

bool fits_an_int(Value *index, const DataLayout &layout) {
  Value *source = nullptr;
  if (match(index, m_NNegZExt(m_Value(source)))) index = source;
  return ComputeMaxSignificantBits(index, layout) <= 32;
}

/// A lane of an index that comes straight from memory, which is quicker to load than to extract.
Value *reload_lane(IRBuilder<> &b, Value *index, std::uint64_t lane) {
  if (Value *same = as_scalar(index)) return same;
  if (isa<SExtInst, ZExtInst>(index)) {
    auto &widening = *cast<CastInst>(index);
    Value *narrow = reload_lane(b, widening.getOperand(0), lane);
    return narrow ? b.CreateCast(widening.getOpcode(), narrow, index->getType()->getScalarType())
                  : nullptr;
  }
  auto *load = dyn_cast<LoadInst>(index);
  Type *element = index->getType()->getScalarType();
  if (!load || !load->isSimple() || load->getParent() != b.GetInsertBlock() ||
      !load->getDataLayout().typeSizeEqualsStoreSize(element))
    return nullptr;
  IRBuilder<> beside(load);
  const std::uint64_t offset = lane * load->getDataLayout().getTypeStoreSize(element);
  return beside.CreateAlignedLoad(
      element, beside.CreatePtrAdd(load->getPointerOperand(), beside.getInt64(offset)),
      commonAlignment(load->getAlign(), offset));
}

/// Computes the address in scalar code as far as that saves extractions, so that a structure's
/// fields share their extractions.
Value *address_of_lane(IRBuilder<> &b, Value *addresses, std::uint64_t lane) {
  if (Value *same = as_scalar(addresses)) return same;
  auto *step = dyn_cast<GetElementPtrInst>(addresses);
  if (!step || step->getParent() != b.GetInsertBlock())
    return b.CreateExtractElement(addresses, lane);
  SmallVector<Value *> indices;
  for (Value *index : step->indices())
    if (!indices.emplace_back(reload_lane(b, index, lane)))
      return b.CreateExtractElement(addresses, lane);
  return b.CreateGEP(step->getSourceElementType(),
                     address_of_lane(b, step->getPointerOperand(), lane), indices);
}

class gather_shaper {
public:
  gather_shaper(IntrinsicInst &access, const spmd::target &processor)
      : b(&access), m_access(access), m_processor(processor),
        m_loads(access.getIntrinsicID() == Intrinsic::masked_gather),
        m_addresses(access.getArgOperandUse(m_loads ? 0 : 1)),
        m_mask(access.getArgOperand(m_loads ? 1 : 2)),
        m_type(
            cast<FixedVectorType>(m_loads ? access.getType() : access.getOperand(0)->getType())) {}

  /// Takes what it unrolls from `spare_lanes`. Returns true if the access has to become a loop.
  bool run(unsigned &spare_lanes) {
    const bool is_narrow = narrow_index();
    const unsigned bits = m_access.getDataLayout().getTypeSizeInBits(m_type->getElementType());
    const bool exists = m_processor.has_gathers && (bits == 32 || bits == 64) &&
                        (m_loads || m_processor.has_mask_registers);
    const bool serves_sixteen = m_processor.has_mask_registers && is_narrow && bits == 32;
    const bool is_rare = m_access.hasMetadata(spmd::rare_marker);
    if (exists && (!m_loads || serves_sixteen || is_rare)) return false;
    // A vector of bits has no address for each lane.
    if (bits % 8 == 0 && (is_rare || spare_lanes < m_type->getNumElements())) return !exists;
    spare_lanes -= std::min(spare_lanes, m_type->getNumElements());
    go_lane_by_lane();
    return false;
  }

  void make_loop(slot_table &slots) {
    BasicBlock *const before = m_access.getParent();
    BasicBlock *const after = before->splitBasicBlock(&m_access);
    before->getTerminator()->eraseFromParent();
    b.SetInsertPoint(before);
    const auto spill = [&](Value *vector, bool holds_addresses) {
      AllocaInst *&slot = slots[{vector->getType(), holds_addresses}];
      if (!slot)
        slot = new AllocaInst(vector->getType(), 0, nullptr, Align(32), "",
                              before->getParent()->getEntryBlock().begin());
      b.CreateAlignedStore(vector, slot, slot->getAlign());
      return slot;
    };
    AllocaInst *const addresses = spill(m_addresses, true);
    AllocaInst *const values = spill(m_access.getOperand(m_loads ? 2 : 0), false);
    Type *const element = m_type->getElementType();
    for_each_set_bit(
        b, b.CreateBitCast(m_mask, b.getIntNTy(m_type->getNumElements())), [&](Value *lane) {
          Value *const theirs =
              b.CreateLoad(b.getPtrTy(), b.CreateGEP(b.getPtrTy(), addresses, lane));
          Value *const ours = b.CreateGEP(element, values, lane);
          b.CreateAlignedStore(b.CreateAlignedLoad(element, m_loads ? theirs : ours, Align()),
                               m_loads ? ours : theirs, Align());
        });
    if (m_loads)
      m_access.replaceAllUsesWith(b.CreateAlignedLoad(m_type, values, values->getAlign()));
    b.CreateBr(after);
    m_access.eraseFromParent();
  }

private:
  bool narrow_index() {
    auto [base, index, scale] = take_apart(b, m_addresses);
    if (!index || !fits_an_int(index, m_access.getDataLayout())) return false;
    Type *narrow = index->getType()->getWithNewBitWidth(32);
    Value *source = nullptr;
    if (match(index, m_SExtLike(m_Value(source)))) index = source;
    index = b.CreateSExtOrTrunc(index, narrow);
    // An instruction scales by 8 at most. The size of a structure is left to a multiplication.
    if (scale > 8 || !isPowerOf2_64(scale)) {
      const std::uint64_t unit = MinAlign(scale, 8);
      if (ComputeMaxSignificantBits(index, m_access.getDataLayout()) + Log2_64_Ceil(scale / unit) >
          32)
        return false;
      index = b.CreateMul(index, ConstantInt::get(narrow, scale / unit));
      scale = unit;
    }
    m_addresses.set(b.CreateGEP(b.getIntNTy(8 * scale), base,
                                b.CreateSExt(index, narrow->getWithNewBitWidth(64))));
    return true;
  }

  void go_lane_by_lane() {
    Type *element = m_type->getElementType();
    const unsigned lanes = m_type->getNumElements();
    const Align alignment = m_access.getParamAlign(m_addresses.getOperandNo()).valueOrOne();
    Value *addresses = m_addresses;
    if (!match(m_mask, m_AllOnes())) {
      BasicBlock &start = m_access.getFunction()->getEntryBlock();
      AllocaInst *spare = IRBuilder<>(&start, start.begin()).CreateAlloca(element);
      spare->setAlignment(std::max(spare->getAlign(), alignment));
      addresses = b.CreateSelect(m_mask, addresses, b.CreateVectorSplat(lanes, spare));
    }

    Value *loaded = PoisonValue::get(m_type);
    for (std::uint64_t lane = 0; lane < lanes; ++lane) {
      Value *address = address_of_lane(b, addresses, lane);
      if (m_loads)
        loaded =
            b.CreateInsertElement(loaded, b.CreateAlignedLoad(element, address, alignment), lane);
      else
        b.CreateAlignedStore(b.CreateExtractElement(m_access.getOperand(0), lane), address,
                             alignment);
    }
    if (m_loads)
      m_access.replaceAllUsesWith(b.CreateSelect(m_mask, loaded, m_access.getOperand(2)));
    m_access.eraseFromParent();
  }

  IRBuilder<> b;
  IntrinsicInst &m_access;
  const spmd::target &m_processor;
  bool m_loads;
  Use &m_addresses;
  Value *m_mask;
  FixedVectorType *m_type;
};

} // namespace

void shape_gathers(Function &entry, const spmd::target &processor) {
  const DominatorTree dominators(entry);
  const LoopInfo loops(dominators);
  std::multimap<unsigned, IntrinsicInst *, std::greater<>> by_depth;
  for (Instruction &instruction : instructions(entry))
    if (match(&instruction, m_CombineOr(m_Intrinsic<Intrinsic::masked_gather>(),
                                        m_Intrinsic<Intrinsic::masked_scatter>())))
      by_depth.emplace(loops.getLoopDepth(instruction.getParent()),
                       cast<IntrinsicInst>(&instruction));

  unsigned spare_lanes = most_unrolled_lanes;
  SmallVector<IntrinsicInst *> rolled;
  for (const auto &[depth, access] : by_depth)
    if (gather_shaper(*access, processor).run(spare_lanes)) rolled.push_back(access);
  // Last, since the other forms look for their operands in their own blocks.
  slot_table slots;
  for (IntrinsicInst *access : rolled) gather_shaper(*access, processor).make_loop(slots);
}

} // namespace sheaf::targets::cpu
