// Tensor cores: the builtins behind `joint_matrix` become `mma`, `ldmatrix` and `movmatrix`.
//
// These instructions, unlike `wmma`, say which thread holds which element. So the headers can serve
// any shape, and work on single elements, without the compiler's help.
//
// A matrix must end up in registers. So in a kernel that has one, each loop whose counter indexes a
// private array is unrolled whole, as nvcc does.
//
// Leaves: loads and stores of the builtins' small arrays, for SROA; and the calls of `is_aligned`.
#include "compiler/targets/common/tensor_cores.hpp"
#include "compiler/kernel/builtins.hpp"
#include "compiler/kernel/kernel.hpp"
#include "compiler/targets/ptx/steps.hpp"

#include <sheaf/abi/builtins.hpp>
#include <sheaf/abi/ptx.hpp>

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

using namespace llvm;

namespace sheaf::targets::ptx {
namespace {

using abi::tile_kind;
using kernel::builtin;

constexpr unsigned turing = 75;

struct tile_row {
  /// The end of the intrinsic's name.
  StringLiteral types;
  /// How many elements deep one block is.
  unsigned block_depth;
  unsigned first_architecture;
};

/// By `tile_kind`.
constexpr tile_row tile_rows[] = {
    {"f32.f32", 8, turing}, {"f16.f16", 8, turing}, {"bf16", 8, ampere},
    {"tf32", 4, ampere},    {"f64", 4, ampere},     {"s8", 16, turing},
    {"s8.u8", 16, turing},  {"u8.s8", 16, turing},  {"u8", 16, turing}};
static_assert(std::size(tile_rows) == static_cast<std::size_t>(tile_kind::u8_u8) + 1);

Intrinsic::ID intrinsic_named(const Twine &name) {
  return Intrinsic::lookupIntrinsicID(("llvm.nvvm." + name).str());
}

/// Stores each value of an intrinsic's result, from element `first` of an array on.
void store_results(IRBuilder<> &build, Value *results, Value *array, unsigned first) {
  const auto *several = dyn_cast<StructType>(results->getType());
  for (unsigned i = 0; i < (several ? several->getNumElements() : 1); ++i) {
    Value *each = several ? build.CreateExtractValue(results, i) : results;
    build.CreateStore(each, build.CreateConstGEP1_32(each->getType(), array, first + i));
  }
}

/// Where no instruction takes the whole tile, several take 8 rows or one block's depth each.
void multiply(CallInst &call, unsigned architecture) {
  const auto kind = static_cast<tile_kind>(kernel::constant_argument(call, 3));
  const tile_row &row = tile_rows[static_cast<unsigned>(kind)];
  if (architecture < row.first_architecture) return;
  const unsigned depth = kernel::constant_argument(call, 4);
  const bool is_old = architecture < ampere;
  const unsigned rows = kind == tile_kind::f64 || (is_old && kind >= tile_kind::s8_s8) ? 8 : 16;
  const unsigned step = kind == tile_kind::f64 || is_old ? 1 : depth;

  Function *instruction = Intrinsic::getOrInsertDeclaration(
      call.getModule(), intrinsic_named("mma.m" + Twine(rows) + "n8k" +
                                        Twine(step * row.block_depth) + ".row.col." + row.types));
  IRBuilder<> build(&call);
  Value *sums = call.getArgOperand(2);
  for (unsigned block = 0; block < depth; block += step)
    for (unsigned half = 0; half < 16 / rows; ++half) {
      SmallVector<Value *> operands;
      const auto load = [&](Value *array, unsigned first, unsigned count) {
        for (unsigned i = first; i < first + count; ++i) {
          Type *type = instruction->getArg(operands.size())->getType();
          operands.push_back(build.CreateLoad(type, build.CreateConstGEP1_32(type, array, i)));
        }
      };
      load(call.getArgOperand(0), 2 * block + half, step * rows / 8);
      load(call.getArgOperand(1), block, step);
      load(sums, 2 * half, instruction->arg_size() - operands.size());
      store_results(build, build.CreateCall(instruction, operands), sums, 2 * half);
    }
}

void load_blocks(CallInst &call) {
  IRBuilder<> build(&call);
  Value *line = build.CreateAddrSpaceCast(call.getArgOperand(1), build.getPtrTy(shared_space));
  const Intrinsic::ID load =
      intrinsic_named("ldmatrix.sync.aligned.m8n8.x" + Twine(kernel::constant_argument(call, 2)) +
                      (kernel::constant_argument(call, 3) ? ".trans.b16" : ".b16"));
  store_results(build, build.CreateIntrinsic(load, {line->getType()}, {line}),
                call.getArgOperand(0), 0);
}

/// LLVM has no intrinsic for this instruction.
Value *transpose_block(CallInst &call) {
  InlineAsm *instruction = InlineAsm::get(
      call.getFunctionType(), "movmatrix.sync.aligned.m8n8.trans.b16 $0, $1;", "=r,r", false);
  CallInst *moved = IRBuilder<>(&call).CreateCall(instruction, call.getArgOperand(0));
  moved->setConvergent();
  moved->setDoesNotAccessMemory();
  moved->setDoesNotThrow();
  moved->addFnAttr(Attribute::WillReturn);
  return moved;
}

void unroll_loops_over_private_arrays(Function &kernel) {
  SmallSetVector<Instruction *, 32> indices;
  const auto add = [&](User::op_range values) {
    for (Value *value : values)
      if (auto *computed = dyn_cast<Instruction>(value)) indices.insert(computed);
  };
  const auto is_private = [](const Value *to) { return isa<AllocaInst>(getUnderlyingObject(to)); };
  for (GetElementPtrInst *place : instructions_of<GetElementPtrInst>(kernel))
    if (is_private(place)) add(place->indices());
  // A range-based `for` counts with a pointer.
  for (PHINode *counter : instructions_of<PHINode>(kernel))
    if (counter->getType()->isPointerTy() && any_of(counter->incoming_values(), is_private))
      indices.insert(counter);

  const DominatorTree dominators(kernel);
  const LoopInfo loops(dominators);
  LLVMContext &context = kernel.getContext();
  MDNode *request = MDNode::get(context, MDString::get(context, "llvm.loop.unroll.full"));
  for (std::size_t next = 0; next < indices.size(); ++next) {
    Instruction &index = *indices[next];
    if (!isa<LoadInst, CallInst>(index)) add(index.operands());
    if (!isa<PHINode>(index) || !loops.isLoopHeader(index.getParent())) continue;
    Loop *loop = loops.getLoopFor(index.getParent());
    if (hasUnrollTransformation(loop) == TM_Unspecified)
      loop->setLoopID(makePostTransformationMetadata(context, loop->getLoopID(), {}, request));
  }
}

} // namespace

bool transposes_blocks(const Module &kernel) {
  return !kernel::calls_to(kernel::entry_of(kernel), builtin::transpose_block).empty();
}

void lower_tensor_cores(Function &kernel, unsigned architecture) {
  if (kernel::calls_to(kernel, builtin::has_tensor_cores).empty()) return;
  unroll_loops_over_private_arrays(kernel);
  // The instructions need the whole warp, whose other parts may be elsewhere.
  if (architecture < turing ||
      kernel::read_properties(kernel).sub_group_size() != abi::ptx_sub_group_size)
    return decline_tensor_cores(kernel);

  for (CallInst *call : instructions_of<CallInst>(kernel)) {
    const auto which = kernel::builtin_called_by(*call);
    if (!which) continue;
    Value *result = nullptr;
    switch (*which) {
    case builtin::has_tensor_cores:
      result = ConstantInt::getBool(
          call->getType(),
          architecture >= tile_rows[kernel::constant_argument(*call, 0)].first_architecture);
      break;
    case builtin::multiply_tiles: multiply(*call, architecture); break;
    case builtin::load_blocks: load_blocks(*call); break;
    case builtin::transpose_block: result = transpose_block(*call); break;
    default: continue;
    }
    replace(*call, result);
  }
}

} // namespace sheaf::targets::ptx
