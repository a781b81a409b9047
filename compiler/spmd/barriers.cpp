#include "compiler/spmd/barriers.hpp"

#include "compiler/kernel/builtins.hpp"
#include "compiler/spmd/lane_builder.hpp"
#include "compiler/spmd/parameters.hpp"
#include "compiler/spmd/steps.hpp"

#include <sheaf/abi/cpu.hpp>

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/SSAUpdater.h>

using namespace llvm;

namespace sheaf::spmd {
namespace {

/// How many instructions may be repeated to avoid saving one value in the frame.
constexpr int recompute_budget = 10;
constexpr Align largest_useful_alignment = Align::Constant<64>();

struct resume_point {
  /// Holds only the instructions that restore values.
  BasicBlock *block;
  std::uint32_t state;
  DenseMap<Value *, Value *> restored;
};

bool is_constant_load(const Instruction &instruction) {
  const auto *load = dyn_cast<LoadInst>(&instruction);
  if (!load || !load->isSimple()) return false;
  const auto *object =
      dyn_cast<Argument>(load->getPointerOperand()->stripInBoundsConstantOffsets());
  return object && object->hasNoAliasAttr() && object->onlyReadsMemory();
}

/// Whether doing the instruction again gives the same value, at little cost.
bool is_repeatable(const Instruction &instruction) {
  if (is_constant_load(instruction)) return true;
  return isa<CastInst, GetElementPtrInst, BinaryOperator, CmpInst, SelectInst, InsertElementInst,
             ShuffleVectorInst>(instruction) &&
         !instruction.isIntDivRem() && !isa<FPMathOperator>(instruction);
}

/// Whether a value follows cheaply from parameters. A vector may also depend on saved scalars,
/// which take less room.
bool is_recomputable(const Instruction &instruction, bool for_vector, int &budget) {
  if (!is_repeatable(instruction) || --budget < 0) return false;
  return all_of(instruction.operand_values(), [&](const Value *operand) {
    const auto *source = dyn_cast<Instruction>(operand);
    return !source || (for_vector && !source->getType()->isVectorTy()) ||
           is_recomputable(*source, for_vector, budget);
  });
}

class splitter {
public:
  explicit splitter(Function &item)
      : m_item(item), m_frame(parameter::find(item, parameter::frame)) {}

  /// Gives each barrier an edge of its own, which `cut_edges` later removes.
  void isolate(CallInst &barrier, bool is_sub_group) {
    BasicBlock *resume = barrier.getParent()->splitBasicBlock(barrier.getNextNode(), "resume");
    resume->splitBasicBlock(resume->begin());
    const std::uint32_t state = 2 * (m_points.size() + 1) + (is_sub_group ? 1 : 0) +
                                (barrier.hasFnAttr(pause_marker) ? state_paused : 0);
    m_points.push_back({resume, state, DenseMap<Value *, Value *>()});
  }

  resumable run() {
    move_variables_to_frame();
    const auto crossing = find_crossing_values();
    for (const auto &[value, points] : crossing)
      for (resume_point *point : points) restore(value, *point);
    for (const auto &[value, points] : crossing) rename_uses(*value, points);
    cut_edges();

    resumable result{alignTo(m_size, m_alignment), {}, 0};
    for (const resume_point &point : m_points) result.states.push_back(point.state);
    for (const BasicBlock *first : successors(&m_item.getEntryBlock()))
      for (const BasicBlock *block : depth_first(first))
        result.growth_if_separated += block->size();
    result.growth_if_separated /= m_item.getInstructionCount();
    return result;
  }

private:
  std::uint64_t reserve(std::uint64_t size, Align alignment) {
    m_alignment = std::max(m_alignment, alignment);
    const std::uint64_t offset = alignTo(m_size, alignment);
    m_size = offset + size;
    return offset;
  }

  Value *frame_address(IRBuilder<> &b, std::uint64_t offset) {
    return b.CreateConstInBoundsGEP1_64(b.getInt8Ty(), m_frame, offset);
  }

  /// A debugger finds the frame through a pointer on the stack, which each turn sets.
  void describe_in_frame(DbgVariableRecord &record, std::uint64_t offset) {
    if (!m_frame_for_debugger) {
      m_frame_for_debugger = IRBuilder<>(&m_item.getEntryBlock(), m_item.getEntryBlock().begin())
                                 .CreateAlloca(m_frame->getType());
      m_temporaries.push_back(m_frame_for_debugger);
    }
    record.replaceVariableLocationOp(0U, m_frame_for_debugger);
    record.setExpression(DIExpression::prepend(record.getExpression(), DIExpression::DerefBefore,
                                               static_cast<std::int64_t>(offset)));
  }

  void move_variables_to_frame() {
    for (Instruction &instruction : make_early_inc_range(instructions(m_item))) {
      auto *variable = dyn_cast<AllocaInst>(&instruction);
      if (!variable) continue;
      if (variable->hasMetadata(temporary_marker)) {
        m_temporaries.push_back(variable);
        continue;
      }
      const Align given = std::min(variable->getAlign(), Align(abi::cpu_frame_alignment));
      const std::uint64_t slack = variable->getAlign().value() - given.value();
      const std::uint64_t size =
          variable->getAllocationSize(m_item.getDataLayout()).value_or(TypeSize::getZero());
      IRBuilder<> b(variable);
      const std::uint64_t offset = reserve(size + slack, given) + slack;
      for (DbgVariableRecord *record : findDVRDeclares(variable))
        slack ? record->setKillLocation() : describe_in_frame(*record, offset);
      Value *address = frame_address(b, offset);
      if (slack)
        address = b.CreateIntrinsic(address->getType(), Intrinsic::ptrmask,
                                    {address, b.getInt64(-variable->getAlign().value())});
      variable->replaceAllUsesWith(address);
      variable->eraseFromParent();
    }
  }

  using crossing_values = MapVector<Instruction *, SmallVector<resume_point *, 2>>;

  /// Walks back from each use to the nearest barriers, if those come before the definition does.
  /// The value waits in the frame across any earlier barriers.
  crossing_values find_crossing_values() {
    DenseMap<const BasicBlock *, resume_point *> point_at;
    for (resume_point &point : m_points) point_at[point.block] = &point;
    crossing_values crossing;
    for (Instruction &value : instructions(m_item)) {
      if (isa<AllocaInst>(value)) continue;
      SmallVector<BasicBlock *> pending;
      for (const Use &use : value.uses()) {
        auto *user = cast<Instruction>(use.getUser());
        const auto *phi = dyn_cast<PHINode>(user);
        pending.push_back(phi ? phi->getIncomingBlock(use) : user->getParent());
      }
      SmallPtrSet<const BasicBlock *, 16> seen{value.getParent()};
      while (!pending.empty()) {
        BasicBlock *block = pending.pop_back_val();
        if (!seen.insert(block).second) continue;
        if (resume_point *point = point_at.lookup(block))
          crossing[&value].push_back(point);
        else
          append_range(pending, predecessors(block));
      }
    }
    return crossing;
  }

  /// A value is saved where it is defined, so further barriers that it crosses cost no store.
  std::uint64_t slot_of(Instruction &value, Align alignment) {
    const auto [slot, added] = m_slots.try_emplace(&value);
    if (added) {
      slot->second = reserve(m_item.getDataLayout().getTypeAllocSize(value.getType()), alignment);
      IRBuilder<> b(value.getParent(), isa<PHINode>(value) ? value.getParent()->getFirstNonPHIIt()
                                                           : std::next(value.getIterator()));
      b.CreateAlignedStore(&value, frame_address(b, slot->second), alignment);
    }
    return slot->second;
  }

  Value *restore(Value *value, resume_point &point) {
    auto *original = dyn_cast<Instruction>(value);
    if (!original || isa<AllocaInst>(original)) return value;
    if (Value *known = point.restored.lookup(value)) return known;

    IRBuilder<> b(point.block->getTerminator());
    Instruction *result = nullptr;
    if (int budget = recompute_budget;
        is_recomputable(*original, original->getType()->isVectorTy(), budget)) {
      result = original->clone();
      for (Use &operand : result->operands()) operand.set(restore(operand.get(), point));
      b.Insert(result);
    } else {
      const Align alignment = std::min(m_item.getDataLayout().getPrefTypeAlign(value->getType()),
                                       largest_useful_alignment);
      result = b.CreateAlignedLoad(value->getType(),
                                   frame_address(b, slot_of(*original, alignment)), alignment);
    }
    return point.restored[value] = result;
  }

  static void rename_uses(Instruction &value, ArrayRef<resume_point *> points) {
    SSAUpdater updater;
    updater.Initialize(value.getType(), value.getName());
    updater.AddAvailableValue(value.getParent(), &value);
    for (resume_point *point : points)
      updater.AddAvailableValue(point->block, point->restored[&value]);
    for (Use *use : SmallVector<Use *>(make_pointer_range(value.uses())))
      updater.RewriteUseAfterInsertions(*use);
  }

  void cut_edges() {
    for (BasicBlock &block : m_item)
      if (isa<ReturnInst>(block.getTerminator())) leave(block, state_finished);

    BasicBlock *first = &m_item.getEntryBlock();
    IRBuilder<> b(BasicBlock::Create(m_item.getContext(), "dispatch", &m_item, first));
    SwitchInst *dispatch = b.CreateSwitch(parameter::find(m_item, parameter::state), first);
    for (AllocaInst *temporary : m_temporaries) temporary->moveBefore(dispatch->getIterator());
    if (m_frame_for_debugger) IRBuilder<>(dispatch).CreateStore(m_frame, m_frame_for_debugger);
    for (const resume_point &point : m_points) {
      BasicBlock *before = point.block->getSinglePredecessor();
      before->getTerminator()->getPrevNode()->eraseFromParent();
      leave(*before, point.state);
      dispatch->addCase(b.getInt32(point.state), point.block);
    }
  }

  void leave(BasicBlock &block, std::uint32_t state) {
    Instruction *terminator = block.getTerminator();
    IRBuilder<> b(terminator);
    b.CreateStore(b.getInt32(state), m_frame);
    b.CreateRetVoid();
    terminator->eraseFromParent();
  }

  Function &m_item;
  Argument *m_frame;
  std::vector<resume_point> m_points;
  SmallVector<AllocaInst *> m_temporaries;
  AllocaInst *m_frame_for_debugger = nullptr;
  DenseMap<const Instruction *, std::uint64_t> m_slots;
  std::uint64_t m_size = frame_header_bytes;
  Align m_alignment = Align::Of<std::uint32_t>();
};

} // namespace

resumable split_at_barriers(Function &item, pass_runner &passes) {
  const auto barriers = [&](kernel::builtin kind) { return kernel::calls_to(item, kind); };
  if (barriers(kernel::builtin::group_barrier).empty() &&
      barriers(kernel::builtin::sub_group_barrier).empty())
    return {};
  drop_item_markers(item);
  // With exit phis, what an inner loop computes is saved once, after the loop.
  passes.run(item, "unreachableblockelim,lcssa");

  splitter split(item);
  for (CallInst *barrier : barriers(kernel::builtin::group_barrier)) split.isolate(*barrier, false);
  for (CallInst *barrier : barriers(kernel::builtin::sub_group_barrier))
    split.isolate(*barrier, true);
  return split.run();
}

} // namespace sheaf::spmd
