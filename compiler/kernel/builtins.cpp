#include "compiler/kernel/builtins.hpp"

#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace sheaf::kernel {
namespace {

enum class effect { none, exchanges_values, exchanges_memory, orders_memory, accesses_image };

struct builtin_row {
  builtin which;
  StringLiteral name;
  /// The result, then the parameters: void, bool, 32-bit int, 64-bit long, float, double, pointer.
  StringLiteral signature;
  effect does = effect::none;
};

constexpr StringLiteral prefix = "__sheaf_";

constexpr builtin_row table[] = {
    {builtin::items_run_in_order, "items_run_in_order", "b"},
    {builtin::global_id, "global_id", "li"},
    {builtin::global_size, "global_size", "li"},
    {builtin::global_offset, "global_offset", "li"},
    {builtin::launch_scratch, "launch_scratch", "p"},
    {builtin::local_id, "local_id", "li"},
    {builtin::local_size, "local_size", "li"},
    {builtin::group_id, "group_id", "li"},
    {builtin::group_count, "group_count", "li"},
    {builtin::local_linear_id, "local_linear_id", "l"},
    {builtin::sub_group_max_size, "sub_group_max_size", "i"},
    {builtin::sub_group_id, "sub_group_id", "i"},
    {builtin::sub_group_local_id, "sub_group_local_id", "i"},
    {builtin::local_memory, "local_memory", "p"},
    {builtin::group_memory, "group_memory", "plli"},
    {builtin::group_barrier, "group_barrier", "vi", effect::orders_memory},
    {builtin::sub_group_barrier, "sub_group_barrier", "vi", effect::orders_memory},
    {builtin::shuffle_u32, "shuffle_u32", "iii", effect::exchanges_values},
    {builtin::shuffle_u64, "shuffle_u64", "lli", effect::exchanges_values},
    {builtin::shuffle_among, "shuffle_among", "iiii", effect::exchanges_values},
    {builtin::ballot, "ballot", "ib", effect::exchanges_values},
    {builtin::active_lanes, "active_lanes", "i", effect::exchanges_values},
    {builtin::has_group_sums, "has_group_sums", "b"},
    {builtin::has_word_folds, "has_word_folds", "b"},
    {builtin::group_sum_u32, "group_sum_u32", "iii", effect::orders_memory},
    {builtin::group_sum_u64, "group_sum_u64", "lli", effect::orders_memory},
    {builtin::group_sum_f32, "group_sum_f32", "ffi", effect::orders_memory},
    {builtin::group_sum_f64, "group_sum_f64", "ddi", effect::orders_memory},
    {builtin::sub_group_fold_u32, "sub_group_fold_u32", "iiii", effect::exchanges_values},
    {builtin::sub_group_fold_u64, "sub_group_fold_u64", "llii", effect::exchanges_values},
    {builtin::sub_group_fold_f32, "sub_group_fold_f32", "ffii", effect::exchanges_values},
    {builtin::sub_group_fold_f64, "sub_group_fold_f64", "ddii", effect::exchanges_values},
    {builtin::rsqrt_f32, "rsqrt_f32", "ff"},
    {builtin::rsqrt_f64, "rsqrt_f64", "dd"},
    {builtin::has_textures, "has_textures", "b"},
    {builtin::texture_read, "texture_read", "vlppiiii", effect::accesses_image},
    {builtin::surface_read, "surface_read", "vlppii", effect::accesses_image},
    {builtin::surface_write, "surface_write", "vlppii", effect::accesses_image},
    {builtin::has_tensor_cores, "has_tensor_cores", "bi"},
    {builtin::multiply_tiles, "multiply_tiles", "vpppii", effect::exchanges_memory},
    {builtin::is_aligned, "is_aligned", "bpli"},
    {builtin::load_blocks, "load_blocks", "vppii", effect::orders_memory},
    {builtin::transpose_block, "transpose_block", "ii", effect::exchanges_values},
    {builtin::round_to_bf16, "round_to_bf16", "if"},
    {builtin::fma_bf16, "fma_bf16", "iiii"},
};

Type *decode_type(LLVMContext &context, char code) {
  switch (code) {
  case 'v': return Type::getVoidTy(context);
  case 'b': return Type::getInt1Ty(context);
  case 'i': return Type::getInt32Ty(context);
  case 'l': return Type::getInt64Ty(context);
  case 'f': return Type::getFloatTy(context);
  case 'd': return Type::getDoubleTy(context);
  default: return PointerType::getUnqual(context);
  }
}

} // namespace

std::optional<builtin> builtin_declared_by(const Function &function) {
  StringRef name = function.getName();
  if (!name.consume_front(prefix)) return std::nullopt;
  for (const builtin_row &row : table)
    if (row.name == name) return row.which;
  return std::nullopt;
}

std::optional<builtin> builtin_called_by(const Value &value) {
  const auto *call = dyn_cast<CallInst>(&value);
  const Function *callee = call ? call->getCalledFunction() : nullptr;
  return callee ? builtin_declared_by(*callee) : std::nullopt;
}

Function *declare(Module &module, builtin which) {
  const builtin_row &row = *find_if(table, [&](const auto &row) { return row.which == which; });
  SmallVector<Type *> types;
  for (const char code : row.signature) types.push_back(decode_type(module.getContext(), code));
  auto *type = FunctionType::get(types.front(), ArrayRef(types).drop_front(), false);
  auto *function =
      cast<Function>(module.getOrInsertFunction((prefix + row.name).str(), type).getCallee());

  function->setAttributes({});
  function->setDoesNotThrow();
  function->setWillReturn();
  switch (row.does) {
  case effect::none:
    function->setDoesNotAccessMemory();
    function->setSpeculatable();
    function->setNoSync();
    break;
  case effect::exchanges_values:
    // Because it has a side effect, a collective is neither merged with an identical call nor moved
    // across a branch.
    function->setOnlyAccessesInaccessibleMemory();
    function->setConvergent();
    break;
  case effect::exchanges_memory:
    function->setOnlyAccessesInaccessibleMemOrArgMem();
    function->setConvergent();
    break;
  case effect::orders_memory: function->setConvergent(); break;
  case effect::accesses_image: function->setOnlyAccessesInaccessibleMemOrArgMem(); break;
  }
  return function;
}

SmallVector<CallInst *> calls_to(Function &function, builtin which) {
  SmallVector<CallInst *> calls;
  for (Instruction &instruction : instructions(function))
    if (builtin_called_by(instruction) == which) calls.push_back(cast<CallInst>(&instruction));
  return calls;
}

void merge_group_memory_calls(Function &entry) {
  SmallDenseMap<std::uint64_t, CallInst *> by_site;
  for (CallInst *call : calls_to(entry, builtin::group_memory)) {
    const auto [first, is_new] = by_site.try_emplace(constant_argument(*call, 2), call);
    if (is_new) continue;
    first->second->moveBefore(entry.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    call->replaceAllUsesWith(first->second);
    call->eraseFromParent();
  }
}

std::uint64_t constant_argument(const CallInst &call, unsigned index) {
  return cast<ConstantInt>(call.getArgOperand(index))->getZExtValue();
}

bool takes_axis(builtin which) {
  using enum builtin;
  return is_contained(
      {global_id, global_size, global_offset, local_id, local_size, group_id, group_count}, which);
}

} // namespace sheaf::kernel
