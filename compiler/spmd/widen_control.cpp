// Emits the blocks of a kernel in the order that the control plan gives, each under its mask.
//
// Before:                          After:
//   br %c, %then, %join              br any(%c), %then, %join
// then:                            then:                         ; runs under %c
//   %a = ...                         %a = ...
//   br %join                         %blend = select %c, %a, %b
// join:                              br %join
//   %x = phi [%a], [%b]            join:
//                                    %x = phi [%blend], [%b]
//
// A block is skipped when its mask is empty, so uniform loads, stores, branches and barriers need
// no protection. Masks and phis travel in variables that edges write and blocks read; promoting
// them to registers afterwards rebuilds SSA form for the new flow.
#include "compiler/spmd/widen.hpp"

#include "compiler/spmd/parameters.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/MDBuilder.h>

using namespace llvm;

namespace sheaf::spmd {
namespace {

/// Running a block this short under an empty mask is cheaper than a branch that may mispredict.
constexpr unsigned longest_unskipped_block = 12;
/// How many instructions, beyond the function's own size, may be duplicated to drop their masks.
constexpr unsigned extra_duplication = 200;

/// What a scalar test knows about the mask of a branch's target.
struct mask_hint {
  llvm::Value *takes_all = nullptr;
  llvm::Value *takes_none = nullptr;
};

/// A region whose code is being emitted.
struct open_region {
  open_region(const region &area, open_region *outer, unsigned index_in_outer)
      : area(area), outer(outer), index_in_outer(index_in_outer), entries(area.nodes.size() + 1),
        masks(area.nodes.size()), hints(area.nodes.size()) {}

  const region &area;
  open_region *outer;
  unsigned index_in_outer;
  /// The entry block of each node, then the block that ends an iteration of a divergent loop.
  std::vector<BasicBlock *> entries;
  std::vector<Value *> masks;
  std::vector<mask_hint> hints;

  unsigned first_waiting(unsigned index) const {
    const int first = area.nodes[index].waiting.find_first();
    return first < 0 ? area.nodes.size() : first;
  }
};

class control_emitter {
public:
  control_emitter(lane_builder &builder, unsigned function_size)
      : b(builder), m_duplication_left(function_size + extra_duplication) {}

  void emit_function(Value *mask) {
    open_region whole(b.shapes.plan().body(), nullptr, 0);
    emit_subtree(whole, 0, mask);
  }

private:
  /// Emits a node and all that it dominates, at the builder's position.
  void emit_subtree(open_region &open, unsigned index, Value *mask) {
    const region &area = open.area;
    const node &current = area.nodes[index];
    SHEAF_ASSERT(mask && mask->getType() == b.all_lanes()->getType());
    SHEAF_ASSERT(index < current.subtree_end && current.subtree_end <= area.nodes.size());
    open.masks[index] = b.mask = mask;
    SmallVector<unsigned> children;
    for (unsigned child = index + 1; child < current.subtree_end;
         child = area.nodes[child].subtree_end) {
      children.push_back(child);
      open.entries[child] = b.new_block(area.nodes[child].block->getName());
      open.hints[child] = {};
      clear_variables(*area.nodes[child].block);
    }

    if (current.inner) {
      emit_loop(open, index);
    } else {
      if (index != 0) read_phis(*current.block);
      widen_block(b, *current.block);
      emit_terminator(open, index);
    }
    for (const unsigned child : children) enter_node(open, child);
  }

  void enter_node(open_region &open, unsigned index) {
    b.SetInsertPoint(open.entries[index]);
    const node &current = open.area.nodes[index];
    // The nodes are in topological order, so the dominator and the mask source come first.
    SHEAF_ASSERT(current.dominator < index && current.mask_source <= index);
    if (current.mask_source != index)
      return emit_subtree(open, index, open.masks[current.mask_source]);
    Value *mask = read(mask_variable(current.block));
    if (!current.may_be_empty || is_cheap_when_empty(open.area, index))
      return emit_subtree(open, index, mask);

    const mask_hint hint = open.hints[index];
    BasicBlock *skip = open.entries[open.first_waiting(index)];
    // With mask registers, only a test such as `id < n` is worth an unmasked copy: AMD's processors
    // do not prefetch for masked loads, and nearly every batch passes such a test whole.
    if (b.is_full(open.masks[current.dominator]) &&
        (!b.processor.has_mask_registers || hint.takes_all) && pays_to_duplicate(open.area, index))
      emit_full_copy(open, index, hint.takes_all ? hint.takes_all : b.all(mask));
    if (hint.takes_none) continue_if(b.CreateNot(hint.takes_none), skip);
    continue_if(b.any(mask), skip);
    emit_subtree(open, index, mask);
  }

  /// Adds a copy of the subtree that needs no masks, and leaves the builder on the path that skips
  /// the copy.
  void emit_full_copy(open_region &open, unsigned index, Value *is_full) {
    BasicBlock *partial = b.new_block("some_lanes");
    continue_if(is_full, partial);
    emit_subtree(open, index, b.all_lanes());
    b.SetInsertPoint(partial);
  }

  void continue_if(Value *condition, BasicBlock *otherwise) {
    BasicBlock *next = b.new_block("lanes");
    b.CreateCondBr(condition, next, otherwise);
    b.SetInsertPoint(next);
  }

  void emit_loop(open_region &outer, unsigned index) {
    open_region open(*outer.area.nodes[index].inner, &outer, index);
    BasicBlock &header = *open.area.nodes[0].block;
    Value *entering = outer.masks[index];
    if (open.area.divergent) b.CreateStore(entering, mask_variable(&header));
    open.entries[0] = b.new_block("loop");
    b.CreateBr(open.entries[0]);
    b.SetInsertPoint(open.entries[0]);
    read_phis(header);
    if (!open.area.divergent) return emit_subtree(open, 0, entering);

    // The loop runs until no lane takes its back edge.
    Value *mask = read(mask_variable(&header));
    clear_variables(header);
    open.entries.back() = b.new_block("iteration_end");
    if (b.is_full(entering) && !b.processor.has_mask_registers && pays_to_duplicate(open.area, 0))
      emit_full_copy(open, 0, b.all(mask));
    emit_subtree(open, 0, mask);

    b.SetInsertPoint(open.entries.back());
    BasicBlock *done = b.new_block("loop_done");
    b.CreateCondBr(b.any(read(mask_variable(&header))), open.entries[0], done);
    b.SetInsertPoint(done);
    jump_after_divergence(outer, index);
  }

  void emit_terminator(open_region &open, unsigned index) {
    const node &current = open.area.nodes[index];
    Instruction *terminator = current.block->getTerminator();
    b.SetCurrentDebugLocation(terminator->getDebugLoc());
    if (current.targets.empty()) {
      Value *result = cast<ReturnInst>(terminator)->getReturnValue();
      result ? b.CreateRet(b.vector(result)) : b.CreateRetVoid();
      return;
    }
    const auto take_together = [&](BasicBlock *target) {
      take_edge(open, *current.block, *target, b.mask);
      jump(open, index, target);
    };
    if (current.targets.size() == 1) return take_together(current.targets[0]);

    Value *condition = cast<BranchInst>(terminator)->getCondition();
    if (!current.divergent) {
      SHEAF_ASSERT(b.shapes[condition].is_uniform());
      BasicBlock *edges[] = {b.new_block("taken"), b.new_block("not_taken")};
      b.CreateCondBr(b.first_lane(condition), edges[0], edges[1],
                     terminator->getMetadata(LLVMContext::MD_prof));
      for (const auto &[edge, target] : zip(edges, current.targets)) {
        b.SetInsertPoint(edge);
        take_together(target);
      }
      return;
    }

    Value *votes = b.vector(condition);
    take_edge(open, *current.block, *current.targets[0], b.both(b.mask, votes));
    take_edge(open, *current.block, *current.targets[1], b.both(b.mask, b.CreateNot(votes)));
    if (b.shapes[condition].guarded) leave_hints(open, current, condition);
    jump_after_divergence(open, index);
  }

  /// `if (id < n)` can nearly always be decided for the whole batch by scalar code.
  void leave_hints(open_region &open, const node &branch, Value *condition) {
    SHEAF_ASSERT(b.shapes[condition].is_flat());
    Value *agreed = b.guard(condition);
    Value *outcome = b.first_lane(condition);
    Value *all_set = b.CreateFreeze(b.both(agreed, outcome));
    Value *all_clear = b.CreateFreeze(b.both(agreed, b.CreateNot(outcome)));
    const mask_hint hints[] = {{all_set, all_clear}, {all_clear, all_set}};
    for (const auto &[target, hint] : zip(branch.targets, hints))
      if (const std::optional<unsigned> index = open.area.forward_index(target))
        if (target->getSinglePredecessor()) open.hints[*index] = hint;
  }

  /// Records that the lanes in `mask` have arrived at `to`. Control does not move.
  void take_edge(open_region &open, BasicBlock &from, BasicBlock &to, Value *mask) {
    for (PHINode &phi : to.phis()) write_phi(phi, phi.getIncomingValueForBlock(&from), mask);

    const open_region *owner = &open;
    while (!owner->area.index_of_block.contains(&to)) owner = owner->outer;
    const unsigned index = owner->area.index_of_block.at(&to);
    if (index == 0 ? owner->area.divergent : owner->area.nodes[index].mask_source == index) {
      AllocaInst *arrived = mask_variable(&to);
      b.CreateStore(b.CreateOr(read(arrived), mask), arrived);
    }
  }

  /// Moves on after all active lanes of a node went to `target`.
  void jump(open_region &open, unsigned index, BasicBlock *target) {
    const region &area = open.area;
    const std::optional<unsigned> forward = area.forward_index(target);
    if (forward || area.divergent) {
      b.CreateBr(
          open.entries[std::min<unsigned>(open.first_waiting(index), forward.value_or(~0U))]);
    } else if (target == area.loop->getHeader()) {
      b.CreateBr(open.entries[0])->setMetadata(LLVMContext::MD_loop, area.loop->getLoopID());
    } else {
      jump(*open.outer, open.index_in_outer, target);
    }
  }

  void jump_after_divergence(open_region &open, unsigned index) {
    unsigned next = open.first_waiting(index);
    for (const BasicBlock *target : open.area.nodes[index].targets)
      next = std::min(next, open.area.forward_index(target).value_or(next));
    b.CreateBr(open.entries[next]);
  }

  /// Whether the node is a short block that is harmless with no lanes and leads nowhere new.
  bool is_cheap_when_empty(const region &area, unsigned index) const {
    const node &current = area.nodes[index];
    if (current.inner || current.subtree_end != index + 1 || current.targets.size() != 1 ||
        current.block->size() > longest_unskipped_block)
      return false;
    // The node's edge must blend into a join, or be the back edge, after which the loop would end.
    const std::optional<unsigned> next = area.forward_index(current.targets[0]);
    if (next ? !current.waiting[*next] : !area.divergent) return false;
    return all_of(*current.block, [](const Instruction &instruction) {
      if (isa<PHINode, BranchInst>(instruction)) return true;
      const bool is_slow = instruction.getOpcode() == Instruction::FDiv ||
                           instruction.getOpcode() == Instruction::FRem ||
                           isa<CallInst, LoadInst>(instruction);
      return !is_slow && isSafeToSpeculativelyExecute(&instruction);
    });
  }

  /// Whether a copy without masks is worth its size. If so, takes the size from the budget.
  bool pays_to_duplicate(const region &area, unsigned index) {
    unsigned size = 0;
    bool masks_memory = false;
    const auto measure = [&](BasicBlock *block) {
      size += block->size();
      masks_memory |=
          any_of(plan_accesses(*block, b.shapes, b.processor), [](const access_group &group) {
            return group.pattern != access_pattern::same_address &&
                   (group.pattern != access_pattern::scattered || group.moves_blocks() ||
                    isa<StoreInst>(group.leader().access));
          });
    };
    for (const node &inside :
         ArrayRef(area.nodes).slice(index, area.nodes[index].subtree_end - index)) {
      if (inside.inner)
        for_each(inside.inner->loop->blocks(), measure);
      else
        measure(inside.block);
    }
    if (!masks_memory || size > m_duplication_left) return false;
    m_duplication_left -= size;
    return true;
  }

  struct phi_variables {
    AllocaInst *base = nullptr;
    AllocaInst *guard = nullptr;
    AllocaInst *vector = nullptr;
  };

  phi_variables variables_of(const PHINode &phi) {
    const auto [found, added] = m_phis.try_emplace(&phi);
    if (added) {
      const shape form = b.shapes[&phi];
      if (form.affine) found->second.base = b.temporary(b.base_type(phi.getType(), form));
      if (form.guarded) found->second.guard = b.temporary(b.getInt1Ty());
      if (!form.affine || form.guarded)
        found->second.vector = b.temporary(b.vector_type(phi.getType()));
    }
    return found->second;
  }

  void write_phi(PHINode &phi, Value *incoming, Value *mask) {
    const auto [base, guard, vector] = variables_of(phi);
    const bool undefined = isa<UndefValue>(incoming);
    if (base)
      b.CreateStore(undefined ? Constant::getNullValue(base->getAllocatedType()) : b.base(incoming),
                    base);
    if (guard) b.CreateStore(undefined ? b.getFalse() : b.guard(incoming), guard);
    if (!vector) return;
    Value *values = b.vector(incoming);
    if (b.shapes.plan().is_join(phi.getParent())) values = b.blend(mask, values, read(vector));
    b.CreateStore(values, vector);
  }

  void read_phis(BasicBlock &block) {
    for (PHINode &phi : block.phis()) {
      const auto [base, guard, vector] = variables_of(phi);
      b.define(&phi, {read(base), read(guard), read(vector)});
    }
  }

  /// Without this, values from an earlier iteration would stay live around the enclosing loop.
  void clear_variables(BasicBlock &block) {
    b.CreateStore(b.no_lanes(), mask_variable(&block));
    for (PHINode &phi : block.phis()) {
      const auto [base, guard, vector] = variables_of(phi);
      for (AllocaInst *variable : {base, guard, vector})
        if (variable) b.CreateStore(PoisonValue::get(variable->getAllocatedType()), variable);
    }
  }

  AllocaInst *mask_variable(const BasicBlock *block) {
    AllocaInst *&variable = m_masks[block];
    if (!variable) variable = b.temporary(b.no_lanes()->getType());
    return variable;
  }

  Value *read(AllocaInst *variable) {
    return variable ? b.CreateLoad(variable->getAllocatedType(), variable) : nullptr;
  }

  lane_builder &b;
  unsigned m_duplication_left;
  DenseMap<const BasicBlock *, AllocaInst *> m_masks;
  DenseMap<const PHINode *, phi_variables> m_phis;
};

void copy_variables(lane_builder &b, BasicBlock &start) {
  for (Instruction &instruction : start)
    if (isa<AllocaInst>(instruction)) b.define(&instruction, {b.Insert(instruction.clone())});
}

} // namespace

void widen_subroutine(Function &scalar, Function &form, const shape_analysis &shapes,
                      const target &processor, subroutine_forms &subroutines) {
  lane_builder b(*BasicBlock::Create(form.getContext(), "batch", &form), shapes, processor,
                 subroutines);
  const unsigned last = scalar.arg_size() - 1;
  for (auto [from, to] : zip(drop_end(scalar.args()), form.args()))
    b.define(&from, shapes[&from].affine ? lane_value{.base = &to} : lane_value{.vector = &to});
  b.define(scalar.getArg(last), {.base = b.getInt64(0)});
  copy_variables(b, scalar.getEntryBlock());
  Value *mask = b.all_lanes();
  if (form.arg_size() > last) mask = b.CreateIsNeg(form.getArg(last));
  control_emitter(b, scalar.getInstructionCount()).emit_function(mask);
  form.setSubprogram(scalar.getSubprogram());
}

void widen_function(Function &item, const shape_analysis &shapes, const target &processor,
                    subroutine_forms &subroutines) {
  const unsigned size = item.getInstructionCount();
  const SmallVector<BasicBlock *> scalar_blocks(make_pointer_range(item));
  BasicBlock *entry = BasicBlock::Create(item.getContext(), "batch", &item);
  lane_builder b(*entry, shapes, processor, subroutines);

  for (Argument &argument : item.args()) {
    if (parameter::has_role(argument, parameter::lane))
      b.define(&argument, {.base = b.getInt64(0)});
    else if (shapes[&argument].is_strided())
      b.define(&argument, {.base = b.CreateZExt(&argument, b.getInt64Ty())});
  }
  copy_variables(b, *scalar_blocks.front());

  if (Value *active = parameter::find(item, parameter::active)) {
    BasicBlock *full = b.new_block("full");
    BasicBlock *tail = b.new_block("tail");
    b.CreateCondBr(b.CreateICmpEQ(active, b.getInt32(b.lanes)), full, tail,
                   MDBuilder(item.getContext()).createBranchWeights(8, 1));
    b.SetInsertPoint(tail);
    control_emitter(b, size).emit_function(
        b.CreateICmpSLT(b.steps(b.getInt32Ty(), 1), b.splat(active)));
    b.SetInsertPoint(full);
  }
  control_emitter(b, size).emit_function(b.all_lanes());

  for (BasicBlock *block : scalar_blocks) block->dropAllReferences();
  for (BasicBlock *block : scalar_blocks) block->eraseFromParent();
}

} // namespace sheaf::spmd
