#include "compiler/lower/cpu/entry.hpp"

#include "compiler/spmd/barriers.hpp"

#include <sheaf/abi/cpu.hpp>

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include <cstddef>

using namespace llvm;

namespace sheaf::lower::cpu {
namespace {

/// The parameters of `abi::cpu_entry`.
enum entry_parameter : unsigned { closure_in, launch_in, first_in, last_in, local_in, frames_in };

using loop_body = function_ref<void(Value *index)>;

class entry_builder {
public:
  entry_builder(const item_function &item, unsigned lanes, std::uint64_t frame_bytes,
                StringRef name)
      : b(item.function->getContext()), m_item(item), m_lanes(lanes), m_frame_bytes(frame_bytes) {
    declare(name);
    b.SetInsertPoint(new_block("start"));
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
      for_each_row(group_count, group_id, [&](Value *from, Value *to) {
        repeat(from, to, 1, [&](Value *x) {
          m_arguments[group_id] = x;
          run_group();
        });
      });
      break;
    }
    b.CreateRetVoid();
    inline_item();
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
    // Left on the item function, this would make inlining invent a scope for each batch.
    m_item.function->removeParamAttr(closure, Attribute::NoAlias);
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
      AllocaInst *memory = variable(ArrayType::get(b.getInt8Ty(), m_item.group_memory_bytes));
      memory->setAlignment(m_item.group_memory_alignment);
      m_arguments[group_memory] = memory;
    }
  }

  /// Cuts the entry's units into runs along axis 0, and sets `coordinates` of the other axes.
  void for_each_row(unsigned counts, unsigned coordinates,
                    function_ref<void(Value *, Value *)> body) {
    Value *first = m_entry->getArg(first_in);
    Value *last = m_entry->getArg(last_in);
    if (m_item.facts.dimensions == 1) return body(first, last);

    Value *width = m_arguments[counts];
    Value *last_row = b.CreateUDiv(b.CreateSub(last, b.getInt64(1)), width);
    repeat(b.CreateUDiv(first, width), b.CreateAdd(last_row, b.getInt64(1)), 1, [&](Value *row) {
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
  /// With barriers there is one call, since both kinds share the code that resumes them.
  void for_each_batch(Value *from, Value *to, loop_body body) {
    const auto set_active = [&](Value *count) {
      m_arguments[active_lanes] = b.CreateTrunc(count, b.getInt32Ty());
    };
    if (m_lanes == 1 || m_frame_bytes)
      return repeat(from, to, m_lanes, [&](Value *index) {
        set_active(
            b.CreateBinaryIntrinsic(Intrinsic::umin, b.CreateSub(to, index), b.getInt64(m_lanes)));
        body(index);
      });

    Value *leftover = b.CreateAnd(b.CreateSub(to, from), m_lanes - 1);
    Value *whole_end = b.CreateSub(to, leftover);
    set_active(b.getInt64(m_lanes));
    only_if(b.CreateICmpNE(from, whole_end), [&] { repeat(from, whole_end, m_lanes, body); });
    set_active(leftover);
    only_if(b.CreateIsNotNull(leftover), [&] { body(whole_end); });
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

  void run_group() {
    if (!m_frame_bytes) return walk_batches([&] { call_item(); });

    m_next_frame = variable(b.getPtrTy());
    m_states_seen = variable(b.getInt32Ty());
    b.CreateStore(m_entry->getArg(frames_in), m_next_frame);
    walk_batches([&] { b.CreateStore(b.getInt32(spmd::state_start), take_frame()); });
    do_while([&] {
      b.CreateStore(m_entry->getArg(frames_in), m_next_frame);
      b.CreateStore(b.getInt32(spmd::state_finished), m_states_seen);
      if (m_item.linear_batches && m_lanes == 1)
        give_turns_by_sub_group();
      else
        walk_batches([&] { give_turn(m_states_seen); });
      return b.CreateIsNotNull(read(m_states_seen));
    });
  }

  /// Every batch of the group, in order of linear id.
  void walk_batches(function_ref<void()> body) {
    Value *zero = b.getInt64(0);
    if (m_item.linear_batches) return walk_linear_batches(zero, group_size(), body);
    repeat(zero, m_arguments[local_size + 2], 1, [&](Value *z) {
      set_local_id(2, z);
      repeat(zero, m_arguments[local_size + 1], 1, [&](Value *y) {
        set_local_id(1, y);
        Value *row = b.CreateNUWAdd(b.CreateNUWMul(z, m_arguments[local_size + 1]), y);
        Value *row_start = b.CreateNUWMul(row, m_arguments[local_size]);
        for_each_batch(zero, m_arguments[local_size], [&](Value *x) {
          set_local_id(0, x);
          m_arguments[local_linear_id] = b.CreateNUWAdd(row_start, x);
          body();
        });
      });
    });
  }

  void walk_linear_batches(Value *from, Value *to, function_ref<void()> body) {
    const unsigned size = m_item.facts.sub_group_size();
    for_each_batch(from, to, [&](Value *linear) {
      for (unsigned axis = 0; axis < 3; ++axis)
        set_local_id(axis, axis == 0 && m_item.facts.dimensions == 1 ? linear : b.getInt64(0));
      m_arguments[local_linear_id] = linear;
      Value *narrow = b.CreateTrunc(linear, b.getInt32Ty());
      m_arguments[sub_group_id] = b.CreateUDiv(narrow, b.getInt32(size));
      if (m_lanes == 1) m_arguments[lane] = b.CreateURem(narrow, b.getInt32(size));
      body();
    });
  }

  /// In scalar code a sub-group's work-items take turns until all have reached a group barrier.
  void give_turns_by_sub_group() {
    const unsigned size = m_item.facts.sub_group_size();
    AllocaInst *seen_here = variable(b.getInt32Ty());
    Value *items = group_size();
    repeat(b.getInt64(0), items, size, [&](Value *first) {
      Value *end =
          b.CreateBinaryIntrinsic(Intrinsic::umin, b.CreateAdd(first, b.getInt64(size)), items);
      Value *first_frame = read(m_next_frame);
      do_while([&] {
        b.CreateStore(first_frame, m_next_frame);
        b.CreateStore(b.getInt32(spmd::state_finished), seen_here);
        walk_linear_batches(first, end, [&] { give_turn(seen_here); });
        return b.CreateTrunc(read(seen_here), b.getInt1Ty());
      });
      b.CreateStore(b.CreateOr(read(m_states_seen), read(seen_here)), m_states_seen);
    });
  }

  /// Runs the next batch up to its next barrier, and adds the bits of its new state to `seen`.
  void give_turn(AllocaInst *seen) {
    m_arguments[frame] = take_frame();
    m_arguments[state] = b.CreateLoad(b.getInt32Ty(), m_arguments[frame]);
    only_if(b.CreateICmpNE(m_arguments[state], b.getInt32(spmd::state_finished)), [&] {
      call_item();
      Value *next = b.CreateLoad(b.getInt32Ty(), m_arguments[frame]);
      b.CreateStore(b.CreateOr(read(seen), next), seen);
    });
  }

  Value *take_frame() {
    Value *current = read(m_next_frame);
    b.CreateStore(b.CreateConstInBoundsGEP1_64(b.getInt8Ty(), current, m_frame_bytes),
                  m_next_frame);
    return current;
  }

  Value *group_size() {
    Value *plane = b.CreateNUWMul(m_arguments[local_size], m_arguments[local_size + 1]);
    return b.CreateNUWMul(plane, m_arguments[local_size + 2]);
  }

  void call_item() { m_calls.push_back(b.CreateCall(m_item.function, m_arguments)); }

  /// The calls have no location, so the inlined code keeps its own, under the same subprogram.
  void inline_item() {
    m_entry->setSubprogram(m_item.function->getSubprogram());
    m_item.function->setSubprogram(nullptr);
    for (CallInst *call : m_calls) {
      InlineFunctionInfo details;
      const InlineResult result = InlineFunction(*call, details, false, nullptr, false);
      if (!result.isSuccess()) reportFatalInternalError(result.getFailureReason());
    }
    m_item.function->eraseFromParent();
  }

  /// A loop that runs at least once.
  void repeat(Value *from, Value *to, unsigned step, loop_body body) {
    if (isa<ConstantInt>(to) && cast<ConstantInt>(to)->getZExtValue() <= step) return body(from);
    AllocaInst *counter = variable(b.getInt64Ty());
    b.CreateStore(from, counter);
    do_while([&] {
      Value *index = read(counter);
      body(index);
      Value *next = b.CreateAdd(index, b.getInt64(step), "", true, true);
      b.CreateStore(next, counter);
      return b.CreateICmpULT(next, to);
    });
  }

  void do_while(function_ref<Value *()> body) {
    BasicBlock *top = new_block("repeat");
    b.CreateBr(top);
    b.SetInsertPoint(top);
    Value *again = body();
    BasicBlock *after = new_block("repeated");
    b.CreateCondBr(again, top, after);
    b.SetInsertPoint(after);
  }

  void only_if(Value *condition, function_ref<void()> body) {
    BasicBlock *then = new_block("then");
    BasicBlock *after = new_block("after");
    b.CreateCondBr(condition, then, after);
    b.SetInsertPoint(then);
    body();
    b.CreateBr(after);
    b.SetInsertPoint(after);
  }

  BasicBlock *new_block(StringRef name) {
    return BasicBlock::Create(b.getContext(), name, m_entry);
  }
  AllocaInst *variable(Type *type) {
    BasicBlock &start = m_entry->getEntryBlock();
    return IRBuilder<>(&start, start.begin()).CreateAlloca(type);
  }
  Value *read(AllocaInst *slot) { return b.CreateLoad(slot->getAllocatedType(), slot); }

  IRBuilder<> b;
  const item_function &m_item;
  unsigned m_lanes;
  std::uint64_t m_frame_bytes;
  Function *m_entry = nullptr;
  /// What the next call of the item function will be passed.
  SmallVector<Value *, item_parameter_count> m_arguments;
  SmallVector<CallInst *, 2> m_calls;
  AllocaInst *m_next_frame = nullptr;
  AllocaInst *m_states_seen = nullptr;
};

} // namespace

Function &build_entry(const item_function &item, unsigned lanes, std::uint64_t frame_bytes,
                      StringRef name) {
  return entry_builder(item, lanes, frame_bytes, name).run();
}

} // namespace sheaf::lower::cpu
