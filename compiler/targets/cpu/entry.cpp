// Builds the function that the runtime calls: loops over groups, batches and, where there are
// barriers, turns, with the item function inlined into them.
#include "compiler/targets/common/flow_builder.hpp"
#include "compiler/targets/cpu/inlining.hpp"
#include "compiler/targets/cpu/steps.hpp"

#include <sheaf/abi/cpu.hpp>

#include <llvm/Analysis/CFG.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/SaveAndRestore.h>

#include <cstddef>
#include <llvm/IR/AttributeMask.h>

using namespace llvm;

namespace sheaf::targets::cpu {
namespace {

/// The parameters of `abi::cpu_entry`.
enum entry_parameter : unsigned { closure_in, launch_in, first_in, last_in, local_in, frames_in };

/// What a frame's header tells about its batch: one i32 for each field. The fields other than the
/// state are the same for every group.
enum header_field : unsigned { state_field, active_field, linear_id_field, local_id_field };
static_assert((local_id_field + 3) * sizeof(std::uint32_t) <= spmd::frame_header_bytes);

/// A loop for each state spares the dispatch for each batch, but may copy code.
constexpr double largest_growth = 2.5;
/// With a loop for each state, the time to compile grows with the square of their number.
constexpr std::size_t most_inlined_states = 96;

class entry_builder {
public:
  entry_builder(const item_function &item, unsigned lanes, const spmd::resumable &split,
                StringRef name)
      : b(item.function->getContext()), m_item(item), m_lanes(lanes), m_split(split),
        m_inlines(!is_too_large_to_inline(*item.function, split)) {
    declare(name);
    b.SetInsertPoint(BasicBlock::Create(b.getContext(), "start", m_entry));
    for (const Argument &parameter : item.function->args())
      m_arguments.push_back(Constant::getNullValue(parameter.getType()));
    read_launch();
  }

  Function &run() {
    switch (m_item.facts.kind) {
    case abi::kernel_kind::single_task: call_item(); break;
    case abi::kernel_kind::range:
      for_each_row(global_size, unshifted_id, [&](Value *from, Value *to) {
        for (const unsigned axis : {1, 2}) set_position(axis, m_arguments[unshifted_id + axis]);
        for_each_batch(from, to, [&](Value *x) {
          set_position(0, x);
          call_item();
        });
      });
      break;
    case abi::kernel_kind::nd_range:
      if (m_split.frame_bytes) write_frame_headers();
      for_each_row(group_count, group_id, [&](Value *from, Value *to) {
        if (m_item.merges_groups) return run_merged_groups(from, to);
        b.repeat(from, to, 1, [&](Value *x) {
          m_arguments[group_id] = x;
          run_group();
        });
      });
      break;
    }
    b.CreateRetVoid();
    m_inlines ? inline_item() : keep_item();
    return *m_entry;
  }

private:
  void declare(StringRef name) {
    Type *pointer = b.getPtrTy();
    Type *size = b.getInt64Ty();
    m_entry = Function::Create(
        FunctionType::get(b.getVoidTy(), {pointer, pointer, size, size, pointer, pointer}, false),
        Function::ExternalLinkage, name, m_item.function->getParent());
    const AttributeList inherited = m_item.function->getAttributes();
    m_entry->addFnAttrs(AttrBuilder(b.getContext(), inherited.getFnAttrs()));
    m_entry->removeFnAttr(Attribute::Convergent);
    m_entry->setDoesNotThrow();
    m_entry->setUWTableKind(UWTableKind::Default);
    m_entry->addParamAttrs(closure_in,
                           AttrBuilder(b.getContext(), inherited.getParamAttrs(closure)));
    for (const unsigned parameter : {launch_in, local_in, frames_in})
      m_entry->addParamAttr(parameter, Attribute::NoAlias);
  }

  void read_launch() {
    const auto field = [&](Type *type, std::size_t offset) {
      return b.CreateLoad(
          type, b.CreateConstInBoundsGEP1_64(b.getInt8Ty(), m_entry->getArg(launch_in), offset));
    };
    const auto by_axis = [&](unsigned first, std::size_t offset, std::uint64_t if_unused) {
      for (unsigned axis = 0; axis < 3; ++axis) {
        m_arguments[first + axis] = b.getInt64(if_unused);
        if (axis < m_item.facts.dimensions)
          m_arguments[first + axis] = field(b.getInt64Ty(), offset + axis * sizeof(std::uint64_t));
      }
    };
    by_axis(global_size, offsetof(abi::cpu_launch, geometry.global_size), 1);
    by_axis(global_offset, offsetof(abi::cpu_launch, geometry.global_offset), 0);
    by_axis(local_size, offsetof(abi::cpu_launch, geometry.local_size), 1);
    by_axis(group_count, offsetof(abi::cpu_launch, geometry.group_count), 1);
    for (unsigned axis = 0; axis < 3; ++axis) {
      if (const unsigned required = m_item.facts.required_group_size[axis])
        m_arguments[local_size + axis] = b.getInt64(required);
      if (m_item.facts.kind != abi::kernel_kind::nd_range)
        m_arguments[local_size + axis] = m_arguments[group_count + axis] = b.getInt64(1);
    }
    m_arguments[launch_scratch] = field(b.getPtrTy(), offsetof(abi::cpu_launch, launch_scratch));
    m_arguments[closure] = m_entry->getArg(closure_in);
    m_arguments[local_memory] = m_entry->getArg(local_in);
    if (m_item.group_memory_bytes) {
      AllocaInst *memory = b.variable(ArrayType::get(b.getInt8Ty(), m_item.group_memory_bytes));
      memory->setAlignment(m_item.group_memory_alignment);
      m_arguments[group_memory] = memory;
    }
  }

  /// Cuts the entry's units into runs along axis 0, and sets `coordinates` of the other axes.
  void for_each_row(unsigned counts, unsigned coordinates,
                    function_ref<void(Value *, Value *)> body) {
    Value *first = m_entry->getArg(first_in);
    Value *last = m_entry->getArg(last_in);
    if (m_item.facts.dimensions == 1 || m_item.flat_range) return body(first, last);

    Value *width = m_arguments[counts];
    Value *last_row = b.CreateUDiv(b.CreateSub(last, b.getInt64(1)), width);
    Value *end = b.CreateAdd(last_row, b.getInt64(1));
    const unsigned step = counts == global_size ? m_item.stacked_rows : 1;
    b.repeat(b.CreateUDiv(first, width), end, step, [&](Value *row) {
      m_arguments[coordinates + 1] = row;
      if (m_item.facts.dimensions == 3) {
        m_arguments[coordinates + 1] = b.CreateURem(row, m_arguments[counts + 1]);
        m_arguments[coordinates + 2] = b.CreateUDiv(row, m_arguments[counts + 1]);
      }
      Value *start = b.CreateMul(row, width);
      Value *from = b.CreateBinaryIntrinsic(Intrinsic::usub_sat, first, start);
      body(from, b.CreateBinaryIntrinsic(Intrinsic::umin, b.CreateSub(last, start), width));
    });
  }

  /// Whole batches and the tail get a call each, so that the loop holds no code for the tail.
  void for_each_batch(Value *from, Value *to, loop_body body) {
    const auto set_active = [&](Value *count) {
      m_arguments[active_lanes] = b.CreateTrunc(count, b.getInt32Ty());
    };
    if (m_lanes == 1 || m_split.frame_bytes)
      return b.repeat(from, to, m_lanes, [&](Value *index) {
        set_active(
            b.CreateBinaryIntrinsic(Intrinsic::umin, b.CreateSub(to, index), b.getInt64(m_lanes)));
        body(index);
      });

    Value *leftover = b.CreateAnd(b.CreateSub(to, from), m_lanes - 1);
    Value *whole_end = b.CreateSub(to, leftover);
    set_active(b.getInt64(m_lanes));
    b.only_if(b.CreateICmpNE(from, whole_end), [&] { b.repeat(from, whole_end, m_lanes, body); });
    set_active(leftover);
    b.only_if(b.CreateIsNotNull(leftover), [&] { body(whole_end); });
  }

  void set_position(unsigned axis, Value *position) {
    m_arguments[unshifted_id + axis] = position;
    m_arguments[global_id + axis] = b.CreateAdd(position, m_arguments[global_offset + axis]);
  }

  void set_local_id(unsigned axis, Value *id) {
    m_arguments[local_id + axis] = id;
    Value *origin = b.CreateNUWMul(m_arguments[group_id + axis], m_arguments[local_size + axis]);
    set_position(axis, b.CreateNUWAdd(origin, id));
  }

  /// Runs neighbouring groups as one wide group. Long rows suit the prefetcher, but a kernel with
  /// loops may reuse what its group has in the cache, so such a kernel merges only enough groups to
  /// fill the lanes.
  void run_merged_groups(Value *from, Value *to) {
    Value *width = m_arguments[local_size];
    if (m_item.walks_columns)
      return for_each_batch(b.CreateNUWMul(from, width), b.CreateNUWMul(to, width), [&](Value *x) {
        set_position(0, x);
        for_each_local_row([&](Value *) { call_item(); });
      });
    const auto run_strip = [&](Value *first, Value *last) {
      for_each_local_row([&](Value *) {
        for_each_batch(b.CreateNUWMul(first, width), b.CreateNUWMul(last, width), [&](Value *x) {
          set_position(0, x);
          call_item();
        });
      });
    };
    SmallVector<std::pair<const BasicBlock *, const BasicBlock *>> back_edges;
    FindFunctionBackedges(*m_item.function, back_edges);
    if (m_item.facts.dimensions == 1 || back_edges.empty()) return run_strip(from, to);

    Value *twos = b.CreateBinaryIntrinsic(Intrinsic::cttz, b.CreateOr(width, m_lanes), b.getTrue());
    Value *count = b.CreateLShr(b.getInt64(m_lanes), twos);
    b.repeat(from, to, count, [&](Value *first) {
      run_strip(first, b.CreateBinaryIntrinsic(Intrinsic::umin, b.CreateAdd(first, count), to));
    });
  }

  void run_group() {
    if (!m_split.frame_bytes) return walk_batches([&] { call_item(); });

    const SaveAndRestore plain(b.keeps_loops_plain, true);
    Value *frames = m_entry->getArg(frames_in);
    AllocaInst *states_seen = b.variable(b.getInt32Ty());
    const bool by_sub_group = m_item.linear_batches && m_lanes == 1;
    const bool by_state = m_inlines && m_lanes > 1 && m_split.growth_if_separated <= largest_growth;
    b.CreateStore(b.getInt32(spmd::state_finished), states_seen);
    for_each_frame(frames, m_frames_end, [&](Value *current) {
      if (by_state) return give_turn(current, b.getInt32(spmd::state_start), states_seen);
      b.CreateStore(b.getInt32(spmd::state_start), current);
      b.CreateStore(b.getInt32(spmd::state_start), states_seen);
    });
    b.only_if(b.CreateIsNotNull(b.read(states_seen)), [&] {
      b.do_while([&] {
        b.CreateStore(b.getInt32(spmd::state_finished), states_seen);
        if (by_state)
          give_turns_by_state(states_seen);
        else if (by_sub_group)
          give_turns_by_sub_group(states_seen);
        else
          give_turns(frames, m_frames_end, states_seen);
        return b.CreateIsNotNull(b.read(states_seen));
      });
    });
  }

  /// Visits every batch of the group, in order of linear id.
  void walk_batches(function_ref<void()> body) {
    Value *zero = b.getInt64(0);
    if (m_item.linear_batches)
      return for_each_batch(zero, group_size(), [&](Value *linear) {
        for (unsigned axis = 0; axis < 3; ++axis)
          set_local_id(axis, axis == 0 && m_item.facts.dimensions == 1 ? linear : zero);
        set_linear_id(linear);
        body();
      });
    for_each_local_row([&](Value *row) {
      Value *row_start = b.CreateNUWMul(row, m_arguments[local_size]);
      for_each_batch(zero, m_arguments[local_size], [&](Value *x) {
        set_local_id(0, x);
        set_linear_id(b.CreateNUWAdd(row_start, x));
        body();
      });
    });
  }

  void for_each_local_row(loop_body body) {
    b.repeat(b.getInt64(0), m_arguments[local_size + 2], 1, [&](Value *z) {
      set_local_id(2, z);
      b.repeat(b.getInt64(0), m_arguments[local_size + 1], m_item.stacked_rows, [&](Value *y) {
        set_local_id(1, y);
        body(b.CreateNUWAdd(b.CreateNUWMul(z, m_arguments[local_size + 1]), y));
      });
    });
  }

  void set_linear_id(Value *linear) {
    m_arguments[local_linear_id] = linear;
    if (!m_item.linear_batches) return;
    Value *narrow = b.CreateTrunc(linear, b.getInt32Ty());
    Value *size = b.getInt32(m_item.facts.sub_group_size());
    m_arguments[sub_group_id] = b.CreateUDiv(narrow, size);
    if (m_lanes == 1) m_arguments[lane] = b.CreateURem(narrow, size);
  }

  void write_frame_headers() {
    const SaveAndRestore plain(b.keeps_loops_plain, true);
    AllocaInst *next = b.variable(b.getPtrTy());
    b.CreateStore(m_entry->getArg(frames_in), next);
    walk_batches([&] {
      Value *current = b.read(next);
      const auto write = [&](unsigned field, unsigned parameter) {
        b.CreateStore(b.CreateTrunc(m_arguments[parameter], b.getInt32Ty()),
                      header_at(current, field));
      };
      write(active_field, active_lanes);
      write(linear_id_field, local_linear_id);
      for (unsigned axis = 0; axis < m_item.facts.dimensions; ++axis)
        write(local_id_field + axis, local_id + axis);
      b.CreateStore(frame_after(current), next);
    });
    m_frames_end = b.read(next);
  }

  void give_turns(Value *from, Value *to, AllocaInst *seen) {
    for_each_frame(from, to, [&](Value *current) {
      Value *resume = read_header(current, state_field);
      b.only_if(b.CreateICmpNE(resume, b.getInt32(spmd::state_finished)),
                [&] { give_turn(current, resume, seen); });
    });
  }

  /// Neighbouring batches nearly always wait at the same barrier, so each state has a loop.
  void give_turns_by_state(AllocaInst *seen) {
    AllocaInst *cursor = b.variable(b.getPtrTy());
    b.CreateStore(m_entry->getArg(frames_in), cursor);
    BasicBlock *dispatch = b.start_block("dispatch");
    BasicBlock *done = b.new_block("round_done");
    const auto advance = [&] {
      Value *next = frame_after(b.read(cursor));
      b.CreateStore(next, cursor);
      BasicBlock *more = b.new_block("next_frame");
      b.CreateCondBr(b.CreateICmpEQ(next, m_frames_end), done, more);
      b.SetInsertPoint(more);
      return next;
    };

    BasicBlock *finished = b.new_block("finished");
    SwitchInst *choice = b.CreateSwitch(read_header(b.read(cursor), state_field), finished);
    for (const std::uint32_t number : m_split.states) {
      ConstantInt *resume = b.getInt32(number);
      BasicBlock *loop = b.new_block("state");
      choice->addCase(resume, loop);
      b.SetInsertPoint(loop);
      give_turn(b.read(cursor), resume, seen);
      b.CreateCondBr(b.CreateICmpEQ(read_header(advance(), state_field), resume), loop, dispatch);
    }
    b.SetInsertPoint(finished);
    advance();
    b.CreateBr(dispatch);
    b.SetInsertPoint(done);
  }

  /// In scalar code a sub-group's work-items take turns until all have reached a group barrier.
  void give_turns_by_sub_group(AllocaInst *seen) {
    const unsigned size = m_item.facts.sub_group_size();
    const bool has_pauses =
        any_of(m_split.states, [](std::uint32_t at) { return (at & spmd::state_paused) != 0; });
    AllocaInst *seen_here = b.variable(b.getInt32Ty());
    Value *items = group_size();
    const auto frame_of = [&](Value *item) {
      return b.CreatePtrAdd(m_entry->getArg(frames_in),
                            b.CreateMul(item, b.getInt64(m_split.frame_bytes)));
    };
    b.repeat(b.getInt64(0), items, size, [&](Value *first) {
      Value *end =
          b.CreateBinaryIntrinsic(Intrinsic::umin, b.CreateAdd(first, b.getInt64(size)), items);
      b.do_while([&] {
        b.CreateStore(b.getInt32(spmd::state_finished), seen_here);
        give_turns(frame_of(first), frame_of(end), seen_here);
        if (has_pauses) finish_pauses(frame_of(first), frame_of(end), seen_here);
        return b.CreateTrunc(b.read(seen_here), b.getInt1Ty());
      });
      b.CreateStore(b.CreateOr(b.read(seen), b.read(seen_here)), seen);
    });
  }

  /// Gives turns to the work-items that have paused, and to no others, until none is paused.
  void finish_pauses(Value *from, Value *to, AllocaInst *seen) {
    const auto is_paused = [&](Value *states) {
      return b.CreateIsNotNull(b.CreateAnd(states, spmd::state_paused));
    };
    b.only_if(is_paused(b.read(seen)), [&] {
      b.do_while([&] {
        b.CreateStore(b.getInt32(spmd::state_finished), seen);
        for_each_frame(from, to, [&](Value *current) {
          Value *resume = read_header(current, state_field);
          b.only_if(is_paused(resume), [&] { give_turn(current, resume, seen); });
          b.CreateStore(b.CreateOr(b.read(seen), read_header(current, state_field)), seen);
        });
        return is_paused(b.read(seen));
      });
    });
  }

  /// Runs a batch up to its next barrier, and adds the bits of its new state to `seen`.
  void give_turn(Value *current, Value *resume, AllocaInst *seen) {
    const auto id = [&](unsigned field) {
      return b.CreateZExt(read_header(current, field), b.getInt64Ty());
    };
    m_arguments[frame] = current;
    m_arguments[state] = resume;
    m_arguments[active_lanes] = read_header(current, active_field);
    set_linear_id(id(linear_id_field));
    for (unsigned axis = 0; axis < m_item.facts.dimensions; ++axis)
      set_local_id(axis, id(local_id_field + axis));
    call_item();
    b.CreateStore(b.CreateOr(b.read(seen), read_header(current, state_field)), seen);
  }

  void for_each_frame(Value *from, Value *to, loop_body body) {
    AllocaInst *cursor = b.variable(b.getPtrTy());
    b.CreateStore(from, cursor);
    b.do_while([&] {
      Value *current = b.read(cursor);
      body(current);
      b.CreateStore(frame_after(current), cursor);
      return b.CreateICmpNE(b.read(cursor), to);
    });
  }

  Value *frame_after(Value *current) {
    return b.CreateConstInBoundsGEP1_64(b.getInt8Ty(), current, m_split.frame_bytes);
  }
  Value *header_at(Value *current, unsigned field) {
    return b.CreateConstInBoundsGEP1_32(b.getInt32Ty(), current, field);
  }
  Value *read_header(Value *current, unsigned field) {
    return b.CreateLoad(b.getInt32Ty(), header_at(current, field));
  }

  Value *group_size() {
    Value *plane = b.CreateNUWMul(m_arguments[local_size], m_arguments[local_size + 1]);
    return b.CreateNUWMul(plane, m_arguments[local_size + 2]);
  }

  void call_item() { m_calls.push_back(b.CreateCall(m_item.function, m_arguments)); }

  /// The calls have no location, so the inlined code keeps its own locations, under the same
  /// subprogram.
  void inline_item() {
    // Left on the item function, `noalias` would make inlining invent a scope for each batch.
    m_item.function->removeParamAttr(closure, Attribute::NoAlias);
    m_entry->setSubprogram(m_item.function->getSubprogram());
    m_item.function->setSubprogram(nullptr);
    for (CallInst *call : m_calls) inline_call(*call);
    m_item.function->eraseFromParent();
  }

  /// An argument that is poison need not be passed.
  void keep_item() {
    Function &item = *m_item.function;
    item.setName(m_entry->getName() + ".item");
    item.addFnAttr(Attribute::NoInline);
    for (Argument &parameter : item.args()) {
      if (!parameter.use_empty()) continue;
      item.removeParamAttrs(parameter.getArgNo(), AttributeFuncs::getUBImplyingAttributes());
      for (CallInst *call : m_calls)
        call->setArgOperand(parameter.getArgNo(), PoisonValue::get(parameter.getType()));
    }
  }

  flow_builder b;
  const item_function &m_item;
  unsigned m_lanes;
  const spmd::resumable &m_split;
  bool m_inlines;
  Function *m_entry = nullptr;
  /// What the next call of the item function will be passed.
  SmallVector<Value *, item_parameter_count> m_arguments;
  SmallVector<CallInst *, 2> m_calls;
  Value *m_frames_end = nullptr;
};

} // namespace

bool is_too_large_to_inline(const Function &item, const spmd::resumable &split) {
  return split.states.size() > most_inlined_states || is_very_long(item);
}

Function &build_entry(const item_function &item, unsigned lanes, const spmd::resumable &split,
                      StringRef name) {
  return entry_builder(item, lanes, split, name).run();
}

} // namespace sheaf::targets::cpu
