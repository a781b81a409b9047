#include "compiler/kernel/needs.hpp"

#include "compiler/kernel/builtins.hpp"
#include "compiler/kernel/subroutines.hpp"

#include <sheaf/abi/kernel.hpp>

#include <llvm/ADT/DenseSet.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

using namespace llvm;

namespace sheaf::kernel {
namespace {

bool is_printf(const User *user) {
  const auto *call = dyn_cast<CallInst>(user);
  return call && call->getCalledOperand()->getName() == "printf";
}

bool computes(const Instruction &instruction) {
  // C promotes the floats that printf is given.
  if (isa<FPExtInst>(instruction)) return !all_of(instruction.users(), is_printf);
  if (isa<BitCastInst>(instruction) || is_printf(&instruction) || subroutine_called_by(instruction))
    return false;
  return isa<BinaryOperator, UnaryOperator, CastInst, CmpInst, CallInst, AtomicRMWInst>(
      instruction);
}

std::uint32_t feature_of(const Type *type) {
  if (type->getScalarType()->isHalfTy()) return abi::feature_fp16;
  return type->getScalarType()->isDoubleTy() ? std::uint32_t{abi::feature_fp64} : 0;
}

bool is_64_bit_atomic(const Instruction &instruction) {
  const Type *accessed = instruction.isAtomic() ? instruction.getAccessType() : nullptr;
  return accessed && (accessed->isPointerTy() || accessed->getScalarSizeInBits() == 64);
}

} // namespace

std::uint32_t features_used(const Function &entry) {
  std::uint32_t features = 0;
  for (const Function *function : with_subroutines(entry))
    for (const Instruction &instruction : instructions(function)) {
      if (is_64_bit_atomic(instruction)) features |= abi::feature_atomic64;
      if (!computes(instruction)) continue;
      features |= feature_of(instruction.getType());
      for (const Value *operand : instruction.operands())
        features |= feature_of(operand->getType());
    }
  return features;
}

std::uint64_t group_memory_bytes(Function &entry) {
  std::uint64_t end = 0;
  SmallDenseSet<std::uint64_t> sites;
  for (const CallInst *call : calls_to(entry, builtin::group_memory))
    if (sites.insert(constant_argument(*call, 2)).second)
      end = alignTo(end, constant_argument(*call, 1)) + constant_argument(*call, 0);
  return end;
}

std::uint64_t private_memory_bytes(const Function &entry) {
  std::uint64_t bytes = 0;
  for (const Function *function : with_subroutines(entry))
    for (const Instruction &instruction : function->getEntryBlock())
      if (const auto *variable = dyn_cast<AllocaInst>(&instruction)) {
        bytes += variable->getAllocationSize(entry.getDataLayout()).value_or(TypeSize::getZero());
        // A frame pads its start, the variable and its end to this alignment. Padding for an
        // alignment of up to a page is not counted.
        if (variable->getAlign() > 4096) bytes += 3 * variable->getAlign().value();
      }
  return bytes;
}

} // namespace sheaf::kernel
