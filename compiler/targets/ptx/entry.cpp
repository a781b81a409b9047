// Entries: turns the neutral kernel into the entries of <sheaf/abi/ptx.hpp>, and answers its
// questions about ids, sizes and local memory.
//
// The narrow entry computes ids in 32 bits, with no-wrap flags, and widens them last. An `int`
// index then needs no conversion, and a product of two ids or sizes is a single instruction.
//
// Before:
//   %i = call i64 @__sheaf_global_id(i32 0)
// After:
//   %first = mul nuw nsw i32 %ctaid.x, %ntid.x
//   %id = add nuw nsw i32 %first, %tid.x
//   %i = zext nneg i32 %id to i64
//
// Needs:  collectives and square roots lowered already.
// Leaves: no builtin, and no neutral kernel.
#include "compiler/kernel/builtins.hpp"
#include "compiler/kernel/kernel.hpp"
#include "compiler/targets/ptx/steps.hpp"

#include <sheaf/abi/ptx.hpp>

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

namespace sheaf::targets::ptx {
namespace {

using kernel::builtin;

constexpr std::uint64_t static_shared_limit = 48 * 1024;

constexpr Intrinsic::ID thread_index[] = {Intrinsic::nvvm_read_ptx_sreg_tid_x,
                                          Intrinsic::nvvm_read_ptx_sreg_tid_y,
                                          Intrinsic::nvvm_read_ptx_sreg_tid_z};
constexpr Intrinsic::ID block_size[] = {Intrinsic::nvvm_read_ptx_sreg_ntid_x,
                                        Intrinsic::nvvm_read_ptx_sreg_ntid_y,
                                        Intrinsic::nvvm_read_ptx_sreg_ntid_z};
constexpr Intrinsic::ID block_index[] = {Intrinsic::nvvm_read_ptx_sreg_ctaid_x,
                                         Intrinsic::nvvm_read_ptx_sreg_ctaid_y,
                                         Intrinsic::nvvm_read_ptx_sreg_ctaid_z};

enum class id_width { narrow, wide };

/// Emits the answers to one entry's queries. Later passes merge the repeats.
class geometry {
public:
  geometry(Function &entry, const kernel::properties &facts, id_width width, bool stacks_groups)
      : m_build(entry.getContext()), m_launch(entry.getArg(0)), m_facts(facts),
        m_narrow(width == id_width::narrow), m_stacks_groups(stacks_groups),
        m_index_type(m_build.getIntNTy(m_narrow ? 32 : 64)) {}

  /// From now on, axis 0's position is this one value, which can be replaced.
  Instruction &pin_position(Instruction &before) {
    m_build.SetInsertPoint(&before);
    m_pinned = m_build.Insert(new FreezeInst(position(0)));
    return *m_pinned;
  }
  Value *row_length(Instruction &before) {
    m_build.SetInsertPoint(&before);
    return global_size(0);
  }

  Value *answer(CallInst &call, builtin query) {
    m_build.SetInsertPoint(&call);
    Value *value = compute(query, call.arg_empty() ? 0 : kernel::constant_argument(call, 0));
    return value->getType()->isIntegerTy() ? widen(value, call.getType()) : value;
  }

  /// Whether this thread lies beyond the range.
  Value *is_padding(Instruction &before) {
    m_build.SetInsertPoint(&before);
    Value *outside = m_build.getFalse();
    for (unsigned axis = 0; axis < m_facts.dimensions; ++axis)
      outside = m_build.CreateOr(m_build.CreateICmpUGE(position(axis), global_size(axis)), outside);
    return outside;
  }

private:
  Value *compute(builtin query, unsigned axis) {
    switch (query) {
    case builtin::items_run_in_order: return m_build.getFalse();
    case builtin::global_id: return m_build.CreateAdd(position(axis), global_offset(axis));
    case builtin::global_size: return global_size(axis);
    case builtin::global_offset: return global_offset(axis);
    case builtin::local_id: return local_id(axis);
    case builtin::local_size: return local_size(axis);
    case builtin::group_id: return group_id(axis);
    case builtin::group_count: return extent(offsetof(abi::ptx_launch, group_count), axis);
    case builtin::local_linear_id: return local_linear_id();
    case builtin::sub_group_max_size: return m_build.getInt32(m_facts.sub_group_size());
    case builtin::sub_group_id:
      return m_build.CreateUDiv(local_linear_id(), m_build.getInt32(m_facts.sub_group_size()));
    case builtin::launch_scratch:
      return m_build.CreateAddrSpaceCast(
          field(m_build.getPtrTy(global_space), offsetof(abi::ptx_launch, launch_scratch)),
          m_build.getPtrTy());
    default: llvm_unreachable("another step lowers every other builtin");
    }
  }

  bool is_unused(unsigned axis) const {
    return axis >= m_facts.dimensions || m_facts.kind == abi::kernel_kind::single_task;
  }
  unsigned required_size(unsigned axis) const {
    if (is_unused(axis)) return 1;
    return m_facts.kind == abi::kernel_kind::nd_range ? m_facts.required_group_size[axis] : 0;
  }

  Value *index(std::uint64_t value) { return ConstantInt::get(m_index_type, value); }
  Value *widen(Value *value, Type *type) { return m_build.CreateZExt(value, type, "", true); }
  Value *add(Value *a, Value *b) { return m_build.CreateAdd(a, b, "", true, is_int(a)); }
  Value *multiply(Value *a, Value *b) { return m_build.CreateMul(a, b, "", true, is_int(a)); }
  static bool is_int(const Value *value) { return value->getType()->isIntegerTy(32); }

  LoadInst *field(Type *type, std::size_t offset) {
    return m_build.CreateLoad(
        type, m_build.CreateConstInBoundsGEP1_64(m_build.getInt8Ty(), m_launch, offset));
  }

  /// A narrow entry reads only the low half.
  Value *axis_field(std::size_t array, unsigned axis, std::uint64_t least) {
    LoadInst *value = field(m_index_type, array + axis * sizeof(std::uint64_t));
    if (m_narrow)
      value->setMetadata(LLVMContext::MD_range,
                         MDBuilder(m_build.getContext())
                             .createRange(APInt(32, least), APInt(32, abi::ptx_narrow_limit + 1)));
    return value;
  }

  Value *extent(std::size_t array, unsigned axis) {
    return is_unused(axis) ? index(1) : axis_field(array, axis, 1);
  }
  Value *global_size(unsigned axis) { return extent(offsetof(abi::ptx_launch, global_size), axis); }
  Value *global_offset(unsigned axis) {
    if (m_narrow || is_unused(axis)) return index(0);
    return axis_field(offsetof(abi::ptx_launch, global_offset), axis, 0);
  }

  /// The first value if the block's axis 2 counts groups, and otherwise the second.
  Value *if_stacked(Value *stacked, Value *plain) {
    Value *is_flat =
        m_build.CreateICmpEQ(global_size(2), extent(offsetof(abi::ptx_launch, group_count), 2));
    return m_build.CreateSelect(is_flat, stacked, plain);
  }

  Value *local_size(unsigned axis) {
    if (const unsigned size = required_size(axis)) return m_build.getInt32(size);
    Value *size = m_build.CreateIntrinsic(block_size[axis], {});
    return m_stacks_groups && axis == 2 ? if_stacked(m_build.getInt32(1), size) : size;
  }

  Value *local_id(unsigned axis) {
    const unsigned size = required_size(axis);
    if (size == 1) return m_build.getInt32(0);
    CallInst *id = m_build.CreateIntrinsic(thread_index[axis], {});
    id->addRangeRetAttr({APInt(32, 0), APInt(32, size ? size : abi::ptx_max_group_size)});
    return m_stacks_groups && axis == 2 ? if_stacked(m_build.getInt32(0), id) : id;
  }

  Value *local_linear_id() {
    Value *id = m_build.getInt32(0);
    for (unsigned axis = 3; axis-- > 0;) id = add(multiply(id, local_size(axis)), local_id(axis));
    return id;
  }

  Value *group_id(unsigned axis) {
    if (is_unused(axis)) return index(0);
    Value *id = widen(m_build.CreateIntrinsic(block_index[axis], {}), m_index_type);
    if (m_stacks_groups && axis == 0) {
      Value *first = multiply(id, m_build.CreateIntrinsic(block_size[2], {}));
      return if_stacked(add(first, m_build.CreateIntrinsic(thread_index[2], {})), id);
    }
    if (m_narrow && axis == 0) return id;
    return add(id, axis_field(offsetof(abi::ptx_launch, first_group), axis, 0));
  }

  /// The global id without the offset.
  Value *position(unsigned axis) {
    if (axis == 0 && m_pinned) return m_pinned;
    Value *first = multiply(group_id(axis), widen(local_size(axis), m_index_type));
    return add(first, widen(local_id(axis), m_index_type));
  }

  IRBuilder<> m_build;
  Argument *m_launch;
  const kernel::properties &m_facts;
  bool m_narrow, m_stacks_groups;
  IntegerType *m_index_type;
  Instruction *m_pinned = nullptr;
};

GlobalVariable *make_shared_array(Module &module, const Twine &name, std::uint64_t bytes,
                                  Align alignment) {
  auto *type = ArrayType::get(Type::getInt8Ty(module.getContext()), bytes);
  const bool dynamic = bytes == 0;
  auto *array = new GlobalVariable(
      module, type, false, dynamic ? GlobalValue::ExternalLinkage : GlobalValue::InternalLinkage,
      dynamic ? nullptr : UndefValue::get(type), name, nullptr, GlobalValue::NotThreadLocal,
      shared_space);
  array->setAlignment(alignment);
  return array;
}

/// Group memory is best as variables, which are known not to overlap, but CUDA allows only 48 KiB
/// of variables. The rest goes at the start of the dynamic block.
std::uint64_t lower_local_memory(Function &neutral) {
  Module &module = *neutral.getParent();
  const Align block_alignment(abi::local_memory_alignment);
  GlobalVariable *block = make_shared_array(module, "sheaf_local_memory", 0, block_alignment);
  IRBuilder<> build(module.getContext());
  const auto generic_address = [&](Value *array, std::uint64_t offset) {
    return build.CreateAddrSpaceCast(build.CreateConstGEP1_64(build.getInt8Ty(), array, offset),
                                     build.getPtrTy());
  };

  // Alignment may put padding before each variable, and before the dynamic block.
  std::uint64_t static_bytes = abi::local_memory_alignment, dynamic_bytes = 0;
  kernel::merge_group_memory_calls(neutral);
  for (CallInst *call : kernel::calls_to(neutral, kernel::builtin::group_memory)) {
    const auto bytes = std::max<std::uint64_t>(kernel::constant_argument(*call, 0), 1);
    // An alignment of 16 lets neighbouring elements be read with one instruction.
    const Align alignment(
        std::max<std::uint64_t>(kernel::constant_argument(*call, 1), bytes >= 16 ? 16 : 1));
    if (static_bytes + bytes + alignment.value() <= static_shared_limit) {
      static_bytes += bytes + alignment.value();
      replace(*call, generic_address(
                         make_shared_array(module, "sheaf_group_memory", bytes, alignment), 0));
    } else {
      block->setAlignment(std::max(alignment, block->getAlign().valueOrOne()));
      dynamic_bytes = alignTo(dynamic_bytes, alignment);
      replace(*call, generic_address(block, dynamic_bytes));
      dynamic_bytes += bytes;
    }
  }
  dynamic_bytes = alignTo(dynamic_bytes, block_alignment);
  for (CallInst *call : kernel::calls_to(neutral, builtin::local_memory))
    replace(*call, generic_address(block, dynamic_bytes));
  return dynamic_bytes;
}

void pass_by_value(Argument &parameter, std::uint64_t bytes, Align alignment) {
  LLVMContext &context = parameter.getContext();
  AttrBuilder attributes(context);
  attributes.addByValAttr(ArrayType::get(Type::getInt8Ty(context), bytes));
  attributes.addAlignmentAttr(alignment).addAttribute(Attribute::ReadOnly);
  attributes.addAttribute(Attribute::NoAlias);
  parameter.addAttrs(attributes);
}

void add_launch_bounds(Function &entry, const kernel::properties &facts, bool stacks_groups) {
  if (facts.kind != abi::kernel_kind::nd_range) return;
  const auto [x, y, z] = facts.required_group_size;
  // A size that no card has is refused at submission, and must not spoil the build.
  const std::uint64_t threads = SaturatingMultiply<std::uint64_t>(std::uint64_t{x} * y, z);
  if (threads == 0 || threads > abi::ptx_max_group_size) return;
  const std::uint64_t depth = stacks_groups ? abi::ptx_stacked_threads / threads : z;
  entry.addFnAttr("nvvm.maxntid", utostr(x) + "," + utostr(y) + "," + utostr(depth));
}

Function &clone_as_entry(Function &neutral, const kernel::properties &facts, StringRef name) {
  LLVMContext &context = neutral.getContext();
  const bool spilled = abi::ptx_closure_is_spilled(facts.closure_size, facts.closure_alignment);
  auto *generic = PointerType::get(context, generic_space);
  auto *closure_type = PointerType::get(context, spilled ? global_space : generic_space);
  Function *entry =
      Function::Create(FunctionType::get(Type::getVoidTy(context), {generic, closure_type}, false),
                       GlobalValue::ExternalLinkage, name, neutral.getParent());

  Argument *closure = entry->getArg(1);
  auto *cast = spilled ? new AddrSpaceCastInst(closure, generic) : nullptr;
  ValueToValueMapTy map;
  map[neutral.getArg(0)] = cast ? static_cast<Value *>(cast) : closure;
  SmallVector<ReturnInst *> returns;
  CloneFunctionInto(entry, &neutral, map, CloneFunctionChangeType::LocalChangesOnly, returns);
  if (cast) cast->insertBefore(entry->getEntryBlock().begin());

  entry->setAttributes({});
  entry->setVisibility(GlobalValue::DefaultVisibility);
  entry->setCallingConv(CallingConv::PTX_Kernel);
  entry->setConvergent();
  entry->setDoesNotThrow();
  pass_by_value(*entry->getArg(0), sizeof(abi::ptx_launch), Align(alignof(abi::ptx_launch)));
  if (spilled) {
    closure->addAttr(Attribute::NoAlias);
    closure->addAttr(Attribute::ReadOnly);
    closure->addAttr(Attribute::getWithAlignment(context, Align(facts.closure_alignment)));
  } else {
    pass_by_value(*closure, facts.closure_size, Align(facts.closure_alignment));
  }
  return *entry;
}

void build_entry(Function &neutral, const kernel::properties &facts, id_width width,
                 unsigned flags) {
  Function &entry = clone_as_entry(
      neutral, facts, width == id_width::narrow ? abi::ptx_narrow_entry : abi::ptx_wide_entry);
  const bool stacks_groups = (flags & abi::ptx_stacks_groups) != 0;
  if (stacks_groups) entry.addFnAttr(stacks_groups_attribute);
  add_launch_bounds(entry, facts, stacks_groups);
  geometry shape(entry, facts, width, stacks_groups);
  Instruction &start = entry.getEntryBlock().front();
  Instruction *id = (flags & abi::ptx_is_coarse) != 0 ? &shape.pin_position(start) : nullptr;
  for (CallInst *call : instructions_of<CallInst>(entry))
    if (const auto query = kernel::builtin_called_by(*call); query && query != builtin::is_aligned)
      replace(*call, shape.answer(*call, *query));
  if (facts.kind != abi::kernel_kind::range) return;

  BasicBlock &first = entry.getEntryBlock();
  for (AllocaInst *slot : instructions_of<AllocaInst>(entry))
    if (slot != &first.front()) slot->moveBefore(first.begin());
  Instruction &body = id ? *id->getNextNode() : *first.getFirstNonPHIOrDbgOrAlloca();
  Value *size = id ? shape.row_length(body) : nullptr;
  Instruction *leave = SplitBlockAndInsertIfThen(shape.is_padding(body), &body, true);
  IRBuilder<>(leave).CreateRetVoid();
  leave->eraseFromParent();
  if (id) coarsen(*body.getParent(), *id, size);
}

} // namespace

// Code for Intel's GPUs often has groups of one narrow sub-group. A block of one would fill half a
// warp, and a multiprocessor holds too few such blocks to hide its waits for memory.
bool gains_by_stacking(Function &kernel) {
  const kernel::properties facts = kernel::read_properties(kernel);
  const auto [x, y, z] = facts.required_group_size;
  return facts.kind == abi::kernel_kind::nd_range &&
         facts.sub_group_size() < abi::ptx_sub_group_size && z <= 1 &&
         std::uint64_t{x} * y < abi::ptx_stacked_threads &&
         all_of(
             std::array{builtin::group_barrier, builtin::local_memory, builtin::group_memory},
             [&](builtin shared) { return kernel::calls_to(kernel, shared).empty(); });
}

std::uint64_t build_entries(Module &module, unsigned flags) {
  Function &neutral = kernel::entry_of(module);
  const kernel::properties facts = kernel::read_properties(neutral);
  const std::uint64_t reserved = lower_local_memory(neutral);
  build_entry(neutral, facts, id_width::narrow, flags);
  if (facts.kind != abi::kernel_kind::single_task) build_entry(neutral, facts, id_width::wide, 0);
  neutral.eraseFromParent();
  return reserved;
}

} // namespace sheaf::targets::ptx
