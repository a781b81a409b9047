// Entry: turns the neutral kernel into the entry of <sheaf/abi/spirv.hpp>, and answers its
// questions about ids, sizes and local memory.
//
// The plain entry reads the driver's ids unchanged, so that a driver's vectoriser sees their unit
// stride, and knows that they fit an `int`. The general entry adds the launch's offsets.
//
// Before:
//   %i = call i64 @__sheaf_global_id(i32 0)
// After:
//   %i = call range(i64 0, 2147483648) i64 @__spirv_BuiltInGlobalInvocationId(i32 0)
//
// Needs:  sub-groups emulated already, if they are to be.
// Leaves: no builtin but barriers, shuffles, ballots and roots, and no neutral kernel.
#include "compiler/kernel/builtins.hpp"
#include "compiler/kernel/kernel.hpp"
#include "compiler/targets/common/lone_lanes.hpp"
#include "compiler/targets/spirv/instructions.hpp"
#include "compiler/targets/spirv/steps.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace sheaf::targets::spirv {
namespace {

using kernel::builtin;

/// Larger than any device's work-groups.
constexpr std::uint64_t group_size_limit = 1U << 15;

/// Emits the answers to queries. Later passes merge the repeats.
class geometry : public IRBuilder<> {
public:
  geometry(Function &entry, const kernel::properties &facts, const abi::spirv_header &header,
           bool general)
      : IRBuilder<>(entry.getContext()), m_launch(entry.getArg(abi::spirv_launch_argument)),
        m_facts(facts), m_header(header), m_general(general),
        m_id_limit(general ? 1ULL << 63 : abi::spirv_plain_limit + abi::spirv_max_padding) {}

  /// Null if `call` is not a query.
  Value *answer(CallInst &call) {
    SetInsertPoint(&call);
    if (call.getCalledOperand()->getName() == failure_flag)
      return pointer(offsetof(abi::spirv_launch, failed));
    const auto query = kernel::builtin_called_by(call);
    if (!query) return nullptr;
    const auto axis = [&] { return static_cast<unsigned>(kernel::constant_argument(call, 0)); };
    switch (*query) {
    case builtin::global_id: return CreateAdd(position(axis()), global_offset(axis()));
    case builtin::global_size: return global_size(axis());
    case builtin::global_offset: return global_offset(axis());
    case builtin::local_id: return local_id(axis());
    case builtin::local_size: return local_size(axis());
    case builtin::group_id: return group_id(axis());
    case builtin::group_count: return extent(offsetof(abi::launch_geometry, group_count), axis());
    case builtin::local_linear_id: return local_linear_id();
    case builtin::sub_group_max_size: return getInt32(m_facts.sub_group_size());
    case builtin::sub_group_id: return sub_group_id();
    case builtin::sub_group_local_id: return sub_group_local_id();
    case builtin::launch_scratch: return pointer(offsetof(abi::spirv_launch, launch_scratch));
    default: return nullptr;
    }
  }

  /// Whether this work-item lies beyond the range.
  Value *is_padding() {
    Value *outside = getFalse();
    const auto fit = [&](Value *number) { return m_general ? number : narrow(number); };
    for (unsigned axis = 0; axis < m_facts.dimensions; ++axis) {
      Value *id = fit(position(axis));
      outside = CreateOr(CreateICmpUGE(id, fit(global_size(axis))), outside);
    }
    return outside;
  }

  Value *group_size() { return multiply(multiply(local_size(0), local_size(1)), local_size(2)); }

private:
  bool is_flat() const { return m_header.flags & abi::spirv_flat_groups; }
  bool is_unused(unsigned axis) const {
    return axis >= m_facts.dimensions || m_facts.kind == abi::kernel_kind::single_task;
  }

  Value *add(Value *a, Value *b) { return CreateAdd(a, b, "", true, true); }
  Value *multiply(Value *a, Value *b) { return CreateMul(a, b, "", true, true); }
  Value *narrow(Value *value) { return CreateTrunc(value, getInt32Ty(), "", true, true); }

  Value *from_driver(StringRef name, unsigned axis, std::uint64_t least, std::uint64_t limit) {
    return built_in(*this, name, getInt64Ty(), getInt32(axis), least, limit);
  }

  LoadInst *field(Type *type, std::size_t offset) {
    return CreateAlignedLoad(type, CreateConstInBoundsGEP1_64(getInt8Ty(), m_launch, offset),
                             Align(8));
  }
  Value *pointer(std::size_t offset) { return field(getPtrTy(), offset); }

  static_assert(offsetof(abi::spirv_launch, geometry) == 0);
  LoadInst *axis_field(std::size_t array, unsigned axis) {
    return field(getInt64Ty(), array + axis * sizeof(std::uint64_t));
  }

  Value *extent(std::size_t array, unsigned axis) {
    if (is_unused(axis)) return getInt64(1);
    if (m_general) return axis_field(array, axis);
    // Some GPUs take several instructions to compare 64-bit numbers.
    LoadInst *low_half = field(getInt32Ty(), array + axis * sizeof(std::uint64_t));
    low_half->setMetadata(LLVMContext::MD_range,
                          MDBuilder(getContext()).createRange(APInt(32, 1), APInt(32, m_id_limit)));
    return CreateZExt(low_half, getInt64Ty());
  }

  Value *shift(std::size_t array, unsigned axis) {
    if (!m_general || is_unused(axis)) return getInt64(0);
    return axis_field(array, axis);
  }

  Value *global_size(unsigned axis) {
    return extent(offsetof(abi::launch_geometry, global_size), axis);
  }
  Value *global_offset(unsigned axis) {
    return shift(offsetof(abi::launch_geometry, global_offset), axis);
  }
  Value *first(unsigned axis) { return shift(offsetof(abi::spirv_launch, first), axis); }

  Value *local_size(unsigned axis) {
    if (is_unused(axis)) return getInt64(1);
    if (const unsigned size = m_facts.required_group_size[axis]) return getInt64(size);
    if (is_flat()) return axis_field(offsetof(abi::launch_geometry, local_size), axis);
    return from_driver("WorkgroupSize", axis, 1, group_size_limit);
  }

  Value *local_id(unsigned axis) {
    if (is_unused(axis)) return getInt64(0);
    if (!is_flat()) {
      const unsigned size = m_facts.required_group_size[axis];
      return from_driver("LocalInvocationId", axis, 0, size ? size : group_size_limit);
    }
    Value *id = narrow(local_linear_id());
    for (unsigned inner = 0; inner < axis; ++inner) id = CreateUDiv(id, narrow(local_size(inner)));
    if (!is_unused(axis + 1)) id = CreateURem(id, narrow(local_size(axis)));
    return CreateZExt(id, getInt64Ty());
  }

  Value *local_linear_id() {
    if (is_flat()) return from_driver("LocalInvocationId", 0, 0, group_size_limit);
    Value *id = getInt64(0);
    for (unsigned axis = 3; axis-- > 0;) id = add(multiply(id, local_size(axis)), local_id(axis));
    return id;
  }

  Value *sub_group_id() {
    if (m_header.sub_group_size)
      return built_in(*this, "SubgroupId", getInt32Ty(), {}, 0, group_size_limit);
    return CreateUDiv(narrow(local_linear_id()), getInt32(m_facts.sub_group_size()));
  }

  Value *sub_group_local_id() {
    if (const unsigned size = m_header.sub_group_size)
      return built_in(*this, "SubgroupLocalInvocationId", getInt32Ty(), {}, 0, size);
    return CreateURem(narrow(local_linear_id()), getInt32(m_facts.sub_group_size()));
  }

  Value *group_id(unsigned axis) {
    if (is_unused(axis)) return getInt64(0);
    return add(first(axis), from_driver("WorkgroupId", axis, 0, m_id_limit));
  }

  /// The global id without the offset.
  Value *position(unsigned axis) {
    if (is_unused(axis)) return getInt64(0);
    if (is_flat()) return add(multiply(group_id(axis), local_size(axis)), local_id(axis));
    Value *before = first(axis);
    if (m_facts.kind == abi::kernel_kind::nd_range) before = multiply(before, local_size(axis));
    return add(before, from_driver("GlobalInvocationId", axis, 0, m_id_limit));
  }

  Argument *m_launch;
  const kernel::properties &m_facts;
  const abi::spirv_header &m_header;
  bool m_general;
  std::uint64_t m_id_limit;
};

SmallVector<CallInst *> calls_named(Function &function, StringRef name) {
  SmallVector<CallInst *> calls = instructions_of<CallInst>(function);
  erase_if(calls, [&](CallInst *call) { return call->getCalledOperand()->getName() != name; });
  return calls;
}

/// All local memory is one argument, whose alignment is up to the driver. So the kernel finds an
/// aligned place for the accessors, with room below it for the exchange records and the group
/// memory.
class local_memory {
public:
  explicit local_memory(Function &neutral)
      : m_sites(kernel::calls_to(neutral, kernel::builtin::group_memory)),
        m_accessors(kernel::calls_to(neutral, builtin::local_memory)),
        m_exchanges(calls_named(neutral, exchange_records)) {
    for (const CallInst *site : m_sites) {
      const Align alignment(kernel::constant_argument(*site, 1));
      m_site_bytes = alignTo(m_site_bytes + kernel::constant_argument(*site, 0), alignment);
      m_depths.push_back(m_site_bytes);
      m_alignment = std::max(m_alignment, alignment);
    }
    if (!m_exchanges.empty())
      m_site_bytes = alignTo(m_site_bytes, exchange_record_bytes) + exchange_record_bytes;
  }

  void describe(abi::spirv_header &header) const {
    if (m_sites.empty() && m_accessors.empty() && m_exchanges.empty()) return;
    header.own_local_bytes =
        std::min<std::uint64_t>(m_site_bytes + m_alignment.value(), UINT32_MAX);
    if (!m_exchanges.empty()) header.local_bytes_per_item = exchange_record_bytes;
  }

  void place(geometry &build, Argument &block) const {
    Value *below = build.getInt64(m_site_bytes);
    if (!m_exchanges.empty())
      below = build.CreateAdd(
          below, build.CreateMul(build.group_size(), build.getInt64(exchange_record_bytes)));
    Value *end = build.CreateAdd(build.CreatePtrToInt(&block, build.getInt64Ty()), below);
    Value *padding = build.CreateAnd(build.CreateNeg(end), m_alignment.value() - 1);
    Value *bottom =
        build.CreateInBoundsPtrAdd(build.CreateAddrSpaceCast(&block, build.getPtrTy()), padding);
    const auto at_depth = [&](std::uint64_t depth) {
      return build.CreateInBoundsPtrAdd(bottom, build.CreateSub(below, build.getInt64(depth)));
    };
    // The builder may stand at one of the calls, so none is erased before all are answered.
    for (CallInst *call : m_exchanges) call->replaceAllUsesWith(bottom);
    for (const auto [call, depth] : zip(m_sites, m_depths))
      call->replaceAllUsesWith(at_depth(depth));
    for (CallInst *call : m_accessors) call->replaceAllUsesWith(at_depth(0));
    for (CallInst *call : concat<CallInst *const>(m_exchanges, m_sites, m_accessors))
      call->eraseFromParent();
  }

private:
  SmallVector<CallInst *> m_sites, m_accessors, m_exchanges;
  /// How far below the accessors each site starts.
  SmallVector<std::uint64_t> m_depths;
  std::uint64_t m_site_bytes = 0;
  Align m_alignment{abi::local_memory_alignment};
};

/// The closure's address does not escape, so only the accesses can tell how it is aligned.
void limit_alignment(Argument &closure, Align limit) {
  SmallSetVector<Value *, 16> addresses;
  addresses.insert(&closure);
  for (std::size_t next = 0; next < addresses.size(); ++next)
    for (User *user : addresses[next]->users()) {
      if (auto *load = dyn_cast<LoadInst>(user))
        load->setAlignment(std::min(load->getAlign(), limit));
      else if (auto *copy = dyn_cast<MemTransferInst>(user))
        copy->setSourceAlignment(std::min(copy->getSourceAlign().valueOrOne(), limit));
      else if (user->getType()->isPointerTy())
        addresses.insert(user);
    }
}

Function &make_entry(Function &neutral, const kernel::properties &facts, bool has_local_memory) {
  LLVMContext &context = neutral.getContext();
  const bool spilled = abi::spirv_closure_is_spilled(facts.closure_size);
  SmallVector<Type *> parameters{PointerType::get(context, private_space),
                                 PointerType::get(context, spilled ? global_space : private_space)};
  if (has_local_memory) parameters.push_back(PointerType::get(context, local_space));
  Function *entry =
      Function::Create(FunctionType::get(Type::getVoidTy(context), parameters, false),
                       GlobalValue::ExternalLinkage, abi::spirv_entry, neutral.getParent());
  entry->setCallingConv(CallingConv::SPIR_KERNEL);
  entry->setConvergent();
  entry->addFnAttr("no-builtins");
  entry->splice(entry->end(), &neutral);

  const Align alignment(std::min(facts.closure_alignment, abi::spirv_closure_alignment));
  limit_alignment(*neutral.getArg(0), alignment);
  pass_by_value(*entry->getArg(abi::spirv_launch_argument), sizeof(abi::spirv_launch), Align(8));
  Argument *closure = entry->getArg(abi::spirv_closure_argument);
  if (spilled)
    closure->addAttr(Attribute::NoAlias);
  else
    pass_by_value(*closure, facts.closure_size, alignment);

  IRBuilder<> build(&gather_variables(*entry));
  neutral.getArg(0)->replaceAllUsesWith(build.CreateAddrSpaceCast(closure, build.getPtrTy()));
  neutral.eraseFromParent();
  return *entry;
}

void require(Function &entry, StringRef kind, ArrayRef<std::uint64_t> sizes) {
  IRBuilder<> build(entry.getContext());
  const auto operands = map_to_vector(sizes, [&](std::uint64_t size) -> Metadata * {
    return ConstantAsMetadata::get(build.getInt32(size));
  });
  entry.setMetadata(kind, MDNode::get(entry.getContext(), operands));
}

void require_sizes(Function &entry, const kernel::properties &facts,
                   const abi::spirv_header &header) {
  if (header.sub_group_size) require(entry, "intel_reqd_sub_group_size", header.sub_group_size);
  const auto [x, y, z] = facts.required_group_size;
  // A size that no device has is refused at submission, and must not spoil the build.
  const std::uint64_t items = SaturatingMultiply<std::uint64_t>(std::uint64_t{x} * y, z);
  if (facts.kind != abi::kernel_kind::nd_range || items == 0 || items >= group_size_limit) return;
  require(entry, "reqd_work_group_size", abi::spirv_group_shape(header, {{}, {}, {x, y, z}, {}}));
}

} // namespace

void pass_by_value(Argument &parameter, std::uint64_t bytes, Align alignment) {
  LLVMContext &context = parameter.getContext();
  Type *word = Type::getIntNTy(context, 8 * alignment.value());
  Type *words = ArrayType::get(word, divideCeil(bytes, alignment.value()));
  parameter.addAttr(Attribute::getWithByValType(context, StructType::create({words}, "bytes")));
  parameter.addAttr(Attribute::getWithAlignment(context, alignment));
}

void answer_target_questions(Function &kernel) {
  answer_active_lanes_alone(kernel);
  for (const builtin question :
       {builtin::has_textures, builtin::has_word_folds, builtin::items_run_in_order})
    for (CallInst *call : kernel::calls_to(kernel, question))
      replace(*call, ConstantInt::getFalse(call->getType()));
  for (CallInst *call : kernel::calls_to(kernel, builtin::has_group_sums))
    replace(*call, ConstantInt::getTrue(call->getType()));
}

// SPIR-V cannot say `nneg`, and a driver sees a unit stride in an `int` sum only if the sum is
// sign-extended.
void extend_indices_by_sign(Function &entry) {
  for (ZExtInst *extension : instructions_of<ZExtInst>(entry))
    if (extension->hasNonNeg() && extension->getSrcTy()->isIntegerTy(32))
      replace(*extension,
              IRBuilder<>(extension).CreateSExt(extension->getOperand(0), extension->getType()));
}

// SPIR-V cannot say `range` either. Intel's compilers look for exactly this assumption, and without
// it take an id that has become an `int` to have any stride.
void state_id_limits(Function &entry) {
  constexpr std::uint64_t int_limit = 1ULL << 31;
  for (CallInst *id : instructions_of<CallInst>(entry)) {
    const std::optional<ConstantRange> range = id->getRange();
    if (!range || range->getBitWidth() != 64 || range->getUnsignedMax().uge(int_limit) ||
        !id->getCalledOperand()->getName().contains("BuiltIn"))
      continue;
    IRBuilder<> build(id->getNextNode());
    build.CreateAssumption(build.CreateICmpULT(id, build.getInt64(int_limit)));
  }
}

abi::spirv_header build_entry(Module &module, bool general) {
  Function &neutral = kernel::entry_of(module);
  const kernel::properties facts = kernel::read_properties(neutral);
  kernel::merge_group_memory_calls(neutral);
  const local_memory locals(neutral);

  abi::spirv_header header{};
  header.version = abi::spirv_format_version;
  locals.describe(header);
  if (has_sub_group_collectives(neutral)) header.sub_group_size = facts.sub_group_size();
  if (header.sub_group_size && general && facts.dimensions > 1)
    header.flags |= abi::spirv_flat_groups;
  if (facts.grf_size == 1) header.flags |= abi::spirv_automatic_registers;
  if (facts.grf_size == 256) header.flags |= abi::spirv_large_registers;
  if (!calls_named(neutral, failure_flag).empty()) header.flags |= abi::spirv_may_fail;
  if (any_of(module,
             [](const Function &callee) { return callee.isVarArg() && !callee.use_empty(); }))
    header.flags |= abi::spirv_prints;

  Function &entry = make_entry(neutral, facts, header.own_local_bytes != 0);
  require_sizes(entry, facts, header);
  geometry build(entry, facts, header, general);
  for (CallInst *call : instructions_of<CallInst>(entry))
    if (Value *answer = build.answer(*call)) replace(*call, answer);

  Instruction &body = gather_variables(entry);
  build.SetInsertPoint(&body);
  if (header.own_local_bytes != 0) locals.place(build, *entry.getArg(abi::spirv_local_argument));
  if (facts.kind == abi::kernel_kind::range) {
    Instruction *leave = SplitBlockAndInsertIfThen(build.is_padding(), &body, true);
    ReplaceInstWithInst(leave, ReturnInst::Create(module.getContext()));
  }
  return header;
}

} // namespace sheaf::targets::spirv
