// Gives each lane its own copy of the private variables that stayed in memory.
//
// Where every access has one size, the copies are interleaved element by element, so that
// `array[k]` with a uniform `k` is one contiguous vector. Otherwise the copies lie one after
// another.
//
// Before:                           After, with 8 lanes:
//   %array = alloca [4 x float]       %all   = alloca [128 x i8]
//   %p = gep float, %array, %k        %array = gep i8, %all, %lane * 4
//                                     %p     = gep i8, %array, %k * 4 * 8
//
// Leaves: allocas that the whole batch shares, which are therefore uniform.
#include "compiler/spmd/parameters.hpp"
#include "compiler/spmd/steps.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/Utils/Local.h>
#include <llvm/IR/IRBuilder.h>

using namespace llvm;

namespace sheaf::spmd {
namespace {

std::uint64_t size_of(const AllocaInst &variable) {
  return variable.getAllocationSize(variable.getDataLayout()).value_or(TypeSize::getZero());
}

std::uint64_t access_size(const Instruction &access) {
  return access.getDataLayout().getTypeStoreSize(getLoadStoreType(&access));
}

/// All uses of a variable whose address serves only for loads and stores.
struct variable_uses {
  SmallSetVector<Instruction *, 16> pointers;
  SmallVector<Instruction *> accesses;
};

std::optional<variable_uses> trace_uses(AllocaInst &variable) {
  variable_uses found;
  SmallVector<Instruction *> mixers;
  found.pointers.insert(&variable);
  for (unsigned next = 0; next < found.pointers.size(); ++next)
    for (const Use &use : found.pointers[next]->uses()) {
      auto *user = cast<Instruction>(use.getUser());
      if (isa<LoadInst>(user) || (isa<StoreInst>(user) && use.getOperandNo() == 1))
        found.accesses.push_back(user);
      else if (!isa<GetElementPtrInst, PHINode, SelectInst, ICmpInst>(user))
        return std::nullopt;
      else
        mixers.push_back(user);
      if (isa<GetElementPtrInst, PHINode, SelectInst>(user)) found.pointers.insert(user);
    }
  for (const Instruction *mixer : mixers)
    for (Value *operand : mixer->operands())
      if (operand->getType()->isPointerTy() &&
          !found.pointers.contains(dyn_cast<Instruction>(operand)))
        return std::nullopt;
  return found;
}

/// The size by which the copies can be interleaved, or 0. An access of twice that size is
/// tolerated, because copies and fills are cut up without regard to the elements.
std::uint64_t element_size(const variable_uses &uses) {
  std::uint64_t smallest = 8;
  for (const Instruction *access : uses.accesses)
    smallest = std::min(smallest, access_size(*access));
  const bool regular = all_of(uses.accesses, [&](const Instruction *access) {
    const Type *type = getLoadStoreType(access);
    const std::uint64_t size = access_size(*access);
    const bool can_halve = size == 2 * smallest && type->getPrimitiveSizeInBits() == 8 * size;
    return (size == smallest || can_halve) && getLoadStoreAlignment(access) >= smallest;
  });
  return regular && isPowerOf2_64(smallest) ? smallest : 0;
}

void halve_access(Instruction &access, std::uint64_t element, unsigned lanes) {
  IRBuilder<> b(&access);
  Type *half = b.getIntNTy(8 * element);
  Type *whole = b.getIntNTy(16 * element);
  Value *low = getLoadStorePointerOperand(&access);
  Value *high = b.CreateConstGEP1_64(half, low, lanes);
  if (auto *store = dyn_cast<StoreInst>(&access)) {
    Value *bits = b.CreateBitCast(store->getValueOperand(), whole);
    b.CreateStore(b.CreateTrunc(bits, half), low);
    b.CreateStore(b.CreateTrunc(b.CreateLShr(bits, 8 * element), half), high);
  } else {
    const auto read = [&](Value *place) {
      return b.CreateZExt(b.CreateFreeze(b.CreateLoad(half, place)), whole);
    };
    Value *upper = b.CreateShl(read(high), 8 * element);
    access.replaceAllUsesWith(b.CreateBitCast(b.CreateOr(upper, read(low)), access.getType()));
  }
  access.eraseFromParent();
}

void interleave(const variable_uses &uses, std::uint64_t element, unsigned lanes) {
  for (Instruction *access : uses.accesses) {
    if (access_size(*access) == element)
      setLoadStoreAlignment(access, Align(element));
    else
      halve_access(*access, element, lanes);
  }
  for (Instruction *pointer : uses.pointers) {
    auto *step = dyn_cast<GetElementPtrInst>(pointer);
    if (!step) continue;
    IRBuilder<> b(step);
    Value *offset = emitGEPOffset(&b, step->getDataLayout(), step);
    step->replaceAllUsesWith(
        b.CreatePtrAdd(step->getPointerOperand(), b.CreateMul(offset, b.getInt64(lanes))));
    step->eraseFromParent();
  }
}

} // namespace

std::uint64_t private_bytes(const Function &item) {
  std::uint64_t total = 0;
  for (const Instruction &instruction : item.getEntryBlock())
    if (const auto *variable = dyn_cast<AllocaInst>(&instruction))
      total += alignTo(size_of(*variable), variable->getAlign());
  return total;
}

void spread_private_memory(Function &item, unsigned lanes) {
  SmallVector<AllocaInst *> variables;
  for (Instruction &instruction : item.getEntryBlock())
    if (auto *variable = dyn_cast<AllocaInst>(&instruction)) variables.push_back(variable);

  for (AllocaInst *variable : variables) {
    const std::optional<variable_uses> uses = trace_uses(*variable);
    const std::uint64_t element = uses ? element_size(*uses) : 0;
    const std::uint64_t copy_size =
        alignTo(size_of(*variable), std::max(variable->getAlign().value(), element));

    IRBuilder<> b(variable);
    AllocaInst *all = b.CreateAlloca(ArrayType::get(b.getInt8Ty(), copy_size * lanes));
    all->setAlignment(std::max(variable->getAlign(), Align(64)));
    Value *lane = b.CreateZExt(parameter::find(item, parameter::lane), b.getInt64Ty());
    variable->replaceAllUsesWith(
        b.CreatePtrAdd(all, b.CreateMul(lane, b.getInt64(element ? element : copy_size))));
    if (uses && element) interleave(*uses, element, lanes);
    variable->eraseFromParent();
  }
}

} // namespace sheaf::spmd
