#include "compiler/targets/cpu/item_function.hpp"

#include "compiler/kernel/builtins.hpp"
#include "compiler/spmd/parameters.hpp"
#include "compiler/targets/common/rewriting.hpp"
#include "compiler/targets/cpu/spelled_ids.hpp"

#include <sheaf/abi/cpu.hpp>

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/Module.h>

using namespace llvm;
using sheaf::kernel::builtin;

namespace sheaf::targets::cpu {
namespace {

/// Whether the kernel cuts a value that may exceed 2^31 down to an `int`.
bool narrows_ids(Function &kernel) {
  SmallSetVector<const Value *, 16> derived;
  for (const builtin query : {builtin::global_id, builtin::group_id})
    derived.insert_range(kernel::calls_to(kernel, query));
  for (unsigned next = 0; next < derived.size(); ++next)
    for (const User *user : derived[next]->users()) {
      if (isa<TruncInst>(user) && user->getType()->isIntegerTy(32)) return true;
      if (isa<BinaryOperator, PHINode, SelectInst>(user)) derived.insert(user);
    }
  return false;
}

bool uses_any(const Function &item, std::initializer_list<unsigned> parameters) {
  return any_of(parameters, [&](unsigned position) { return !item.getArg(position)->use_empty(); });
}

bool has_local_memory(Function &kernel) {
  return !kernel::calls_to(kernel, builtin::local_memory).empty() ||
         !kernel::calls_to(kernel, builtin::group_memory).empty();
}

/// Whether the work-items of a group have anything in common but their ids.
bool shares_within_groups(Function &kernel) {
  return has_local_memory(kernel) || !kernel::calls_to(kernel, builtin::group_barrier).empty();
}

class item_builder {
public:
  item_builder(Function &kernel, bool may_assume_int_ids, narrow_rows rows)
      : b(kernel.getContext()), m_rows(rows) {
    m_item.facts = kernel::read_properties(kernel);
    const bool has_groups = m_item.facts.kind == abi::kernel_kind::nd_range;
    m_item.has_sub_groups = uses_sub_groups(kernel);
    copy(m_item.facts.required_group_size, m_group_size.begin());
    if (rows.items) m_group_size[0] = rows.items;
    const bool is_apart = !shares_within_groups(kernel);
    // Knowing the width may be all that it takes to merge the groups.
    const bool has_narrow_groups = rows.items && has_groups &&
                                   !(is_apart && only_spells_columns(kernel, m_group_size) &&
                                     !only_spells_columns(kernel, {}));
    m_item.linear_batches = m_item.has_sub_groups || (has_narrow_groups && !rows.is_single);
    m_item.flat_range = rows.items && !has_groups;
    m_spans_groups = has_narrow_groups && !m_item.linear_batches && is_apart;
    m_item.needs_int_ids = rows.items || (may_assume_int_ids && narrows_ids(kernel));
    declare(kernel);
    m_item.function->splice(m_item.function->end(), &kernel);
    m_item.function->setSubprogram(kernel.getSubprogram());
    kernel.getArg(0)->replaceAllUsesWith(argument(closure));
    kernel.eraseFromParent();
  }

  item_function run() {
    Function &function = *m_item.function;
    for (Instruction &instruction : make_early_inc_range(instructions(function)))
      if (Value *whole = spelled_out_id(instruction)) replace(instruction, whole);
    for (Instruction &instruction : make_early_inc_range(instructions(function)))
      if (const std::optional<builtin> called = kernel::builtin_called_by(instruction)) {
        b.SetInsertPoint(&instruction);
        if (Value *value = answer(cast<CallInst>(instruction), *called))
          replace(instruction, value);
      }
    return m_item;
  }

private:
  void declare(Function &kernel) {
    SmallVector<Type *, item_parameter_count> types(item_parameter_count, b.getInt64Ty());
    std::fill(&types[closure], &types[state], b.getPtrTy());
    std::fill(&types[state], &types[local_linear_id], b.getInt32Ty());
    Function *function = Function::Create(FunctionType::get(b.getVoidTy(), types, false),
                                          Function::InternalLinkage, "item", kernel.getParent());
    m_item.function = function;
    function->addFnAttrs(AttrBuilder(b.getContext(), kernel.getAttributes().getFnAttrs()));

    const auto describe = [&](unsigned parameter, auto add_to) {
      AttrBuilder attributes(b.getContext());
      add_to(attributes);
      function->addParamAttrs(parameter, attributes);
    };
    const auto give_role = [&](unsigned parameter, StringRef role) {
      describe(parameter, [&](AttrBuilder &to) { to.addAttribute(role); });
    };
    const auto bound = [&](unsigned parameter, std::uint64_t lowest, std::uint64_t end) {
      const unsigned bits = types[parameter]->getIntegerBitWidth();
      describe(parameter,
               [&](AttrBuilder &to) { to.addRangeAttr({APInt(bits, lowest), APInt(bits, end)}); });
    };

    describe(closure, [&](AttrBuilder &to) {
      to.addAttribute(Attribute::NoAlias).addAttribute(Attribute::ReadOnly);
      to.addCapturesAttr(CaptureInfo::none()).addDereferenceableAttr(m_item.facts.closure_size);
      to.addAlignmentAttr(m_item.facts.closure_alignment);
    });
    for (unsigned parameter = state; parameter < item_parameter_count; ++parameter)
      function->addParamAttr(parameter, Attribute::NoUndef);
    give_role(frame, spmd::parameter::frame);
    give_role(state, spmd::parameter::state);
    give_role(lane, spmd::parameter::lane);
    give_role(local_linear_id, spmd::parameter::consecutive);
    if (!spans_rows())
      for (const unsigned parameter : {global_id, unshifted_id, local_id})
        give_role(parameter, spmd::parameter::consecutive);

    const std::uint64_t id_limit = std::uint64_t{1} << (m_item.needs_int_ids ? 31 : 63);
    bound(lane, 0, abi::default_sub_group_size);
    bound(sub_group_id, 0, abi::cpu_max_group_size);
    bound(local_linear_id, 0, abi::cpu_max_group_size);
    for (unsigned axis = 0; axis < 3; ++axis) {
      const unsigned required = m_item.facts.required_group_size[axis];
      bound(local_id + axis, 0, required ? required : abi::cpu_max_group_size);
      bound(local_size + axis, 1, abi::cpu_max_group_size + 1);
      for (const unsigned parameter : {unshifted_id, group_id})
        bound(parameter + axis, 0, id_limit);
      for (const unsigned parameter : {global_size, group_count})
        bound(parameter + axis, 1, id_limit);
      if (m_item.needs_int_ids) bound(global_id + axis, 0, id_limit);
    }
  }

  Value *spelled_out_id(Instruction &sum) {
    const std::optional<unsigned> axis = spelled_axis(sum, m_group_size);
    if (!axis) return nullptr;
    b.SetInsertPoint(&sum);
    return b.CreateTrunc(id_along(unshifted_id, *axis), sum.getType());
  }

  /// Null for the builtins that stay.
  Value *answer(CallInst &call, builtin called) {
    const auto axis = [&] { return static_cast<unsigned>(kernel::constant_argument(call, 0)); };
    switch (called) {
    case builtin::global_id: return id_along(global_id, axis());
    case builtin::local_id: return id_along(local_id, axis());
    case builtin::global_size: return along(global_size, axis(), 1);
    case builtin::global_offset: return along(global_offset, axis(), 0);
    case builtin::local_size: return local_size_along(axis());
    case builtin::group_id:
      return m_spans_groups && axis() == 0
                 ? divide_by_row(Instruction::UDiv, argument(unshifted_id))
                 : along(group_id, axis(), 0);
    case builtin::group_count: return along(group_count, axis(), 1);
    case builtin::launch_scratch: return argument(launch_scratch);
    case builtin::local_linear_id:
      return m_spans_groups ? id_along(local_id, 0) : argument(local_linear_id);
    case builtin::sub_group_id: return argument(sub_group_id);
    case builtin::sub_group_local_id: return argument(lane);
    case builtin::local_memory: return argument(local_memory);
    case builtin::group_memory: return place_in_group_memory(call);
    case builtin::rsqrt_f32:
    case builtin::rsqrt_f64:
      return b.CreateFDivFMF(ConstantFP::get(call.getType(), 1.0),
                             b.CreateUnaryIntrinsic(Intrinsic::sqrt, call.getArgOperand(0), &call),
                             &call, "", MDBuilder(b.getContext()).createFPMath(2));
    default: return nullptr;
    }
  }

  Value *along(unsigned first, unsigned axis, std::uint64_t if_unused) {
    return axis < m_item.facts.dimensions ? argument(first + axis) : b.getInt64(if_unused);
  }

  Value *local_size_along(unsigned axis) {
    return m_group_size[axis] ? b.getInt64(m_group_size[axis]) : along(local_size, axis, 1);
  }

  Value *narrow(Value *value) { return b.CreateTrunc(value, b.getInt32Ty()); }

  Value *divide_by_row(Instruction::BinaryOps operation, Value *id) {
    return b.CreateZExt(b.CreateBinOp(operation, narrow(id), b.getInt32(m_rows.items)),
                        id->getType());
  }

  Value *id_in_flat_range(unsigned axis) {
    Value *position = narrow(
        divide_by_row(axis == 0 ? Instruction::URem : Instruction::UDiv, argument(unshifted_id)));
    if (axis != 0 && m_item.facts.dimensions == 3) {
      Value *rows = m_rows.is_single ? b.getInt32(1) : narrow(argument(global_size + 1));
      position = axis == 1 ? b.CreateURem(position, rows) : b.CreateUDiv(position, rows);
    }
    // The ids fit in an int, and so the offset does.
    Value *offset = b.CreateTrunc(argument(global_offset + axis), b.getInt32Ty(), "", true, true);
    return b.CreateZExt(b.CreateAdd(position, offset, "", true, true), b.getInt64Ty(), "", true);
  }

  Value *id_along(unsigned first, unsigned axis) {
    if (axis >= m_item.facts.dimensions) return b.getInt64(0);
    if (m_item.flat_range) return id_in_flat_range(axis);
    if (m_spans_groups && first == local_id)
      return axis == 0 ? divide_by_row(Instruction::URem, argument(unshifted_id)) : b.getInt64(0);
    if (!spans_rows()) return argument(first + axis);
    Value *position = narrow(argument(local_linear_id));
    for (unsigned faster = 0; faster < axis; ++faster)
      position = b.CreateUDiv(position, narrow(local_size_along(faster)));
    if (axis + 1 < m_item.facts.dimensions)
      position = b.CreateURem(position, narrow(local_size_along(axis)));
    position = b.CreateZExt(position, b.getInt64Ty());
    return first == local_id ? position : b.CreateAdd(argument(first + axis), position);
  }

  Value *place_in_group_memory(const CallInst &call) {
    const auto [site, added] = m_site_offsets.try_emplace(kernel::constant_argument(call, 2));
    if (added) {
      const Align alignment(kernel::constant_argument(call, 1));
      site->second = alignTo(m_item.group_memory_bytes, alignment);
      m_item.group_memory_bytes = site->second + kernel::constant_argument(call, 0);
      m_item.group_memory_alignment = std::max(m_item.group_memory_alignment, alignment);
    }
    return b.CreateConstInBoundsGEP1_64(b.getInt8Ty(), argument(group_memory), site->second);
  }

  bool spans_rows() const { return m_item.linear_batches && m_item.facts.dimensions > 1; }
  Value *argument(unsigned position) const { return m_item.function->getArg(position); }

  IRBuilder<> b;
  item_function m_item;
  narrow_rows m_rows;
  known_group_size m_group_size{};
  /// The ids of groups follow from the global id, so that narrow groups can be merged.
  bool m_spans_groups = false;
  DenseMap<std::uint64_t, std::uint64_t> m_site_offsets;
};

} // namespace

void fold_fixed_queries(Function &kernel) {
  const unsigned size = kernel::read_properties(kernel).sub_group_size();
  for (CallInst *call : kernel::calls_to(kernel, builtin::items_run_in_order))
    replace(*call, ConstantInt::getTrue(call->getType()));
  for (CallInst *call : kernel::calls_to(kernel, builtin::has_textures))
    replace(*call, ConstantInt::getFalse(call->getType()));
  for (CallInst *call : kernel::calls_to(kernel, builtin::sub_group_max_size))
    replace(*call, ConstantInt::get(call->getType(), size));
}

SmallVector<StoreInst *> volatile_messages(Function &kernel) {
  if (!has_local_memory(kernel)) return {};
  SmallVector<StoreInst *> stores = instructions_of<StoreInst>(kernel);
  erase_if(stores, [](const StoreInst *each) {
    return !each->isVolatile() || isa<AllocaInst>(getUnderlyingObject(each->getPointerOperand()));
  });
  return stores;
}

bool uses_sub_groups(Function &kernel) {
  if (!volatile_messages(kernel).empty()) return true;
  return any_of(instructions(kernel), [](const Instruction &instruction) {
    const std::optional<builtin> called = kernel::builtin_called_by(instruction);
    return called &&
           is_contained({builtin::sub_group_id, builtin::sub_group_local_id,
                         builtin::sub_group_barrier, builtin::shuffle_u32, builtin::shuffle_u64,
                         builtin::shuffle_among, builtin::ballot, builtin::active_lanes},
                        *called);
  });
}

bool ignores_group_bounds(const item_function &item) {
  Function &function = *item.function;
  return item.facts.kind == abi::kernel_kind::nd_range && !item.linear_batches &&
         kernel::calls_to(function, builtin::group_barrier).empty() &&
         !uses_any(function, {local_memory, group_memory, local_linear_id, local_id, group_id});
}

unsigned likely_row_width(const item_function &item) {
  if (item.facts.kind != abi::kernel_kind::nd_range || item.merges_groups) return 32;
  const auto [x, y, z] = item.facts.required_group_size;
  if (const unsigned required = item.linear_batches ? x * y * z : x)
    return required % 32 == 0 ? 32 : required > 8 ? 16 : 8;
  // Code from CUDA has three dimensions even where it uses only one. Square groups are 16 wide or
  // less.
  const bool has_rows = uses_any(*item.function, {global_id + 1, unshifted_id + 1, local_id + 1});
  return has_rows ? 16 : 32;
}

item_function make_item_function(Function &kernel, bool may_assume_int_ids, narrow_rows rows) {
  return item_builder(kernel, may_assume_int_ids, rows).run();
}

} // namespace sheaf::targets::cpu
