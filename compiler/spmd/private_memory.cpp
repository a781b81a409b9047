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
// A subroutine that is handed an interleaved variable is copied, and the copy's addresses are
// scaled in the same way.
//
// Leaves: allocas that the whole batch shares, which are therefore uniform.
#include "compiler/kernel/subroutines.hpp"
#include "compiler/spmd/parameters.hpp"
#include "compiler/spmd/steps.hpp"

#include <llvm/ADT/EquivalenceClasses.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Analysis/Utils/Local.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

namespace sheaf::spmd {
namespace {

std::uint64_t size_of(const AllocaInst &variable) {
  return variable.getAllocationSize(variable.getDataLayout()).value_or(TypeSize::getZero());
}

std::uint64_t access_size(const Instruction &access) {
  return access.getDataLayout().getTypeStoreSize(getLoadStoreType(&access));
}

/// All uses of a variable whose address serves only for loads, stores and calls.
struct variable_uses {
  SmallSetVector<Value *, 16> pointers;
  SmallVector<Instruction *> accesses;
  SmallVector<Use *> arguments;
};

std::optional<variable_uses> trace_uses(Value &variable) {
  variable_uses found;
  SmallVector<Instruction *> mixers;
  found.pointers.insert(&variable);
  for (unsigned next = 0; next < found.pointers.size(); ++next)
    for (Use &use : found.pointers[next]->uses()) {
      auto *user = cast<Instruction>(use.getUser());
      if (isa<LoadInst>(user) || (isa<StoreInst>(user) && use.getOperandNo() == 1))
        found.accesses.push_back(user);
      else if (kernel::subroutine_called_by(*user))
        found.arguments.push_back(&use);
      else if (!isa<GetElementPtrInst, PHINode, SelectInst, ICmpInst>(user))
        return std::nullopt;
      else
        mixers.push_back(user);
      if (isa<GetElementPtrInst, PHINode, SelectInst>(user)) found.pointers.insert(user);
    }
  for (const Instruction *mixer : mixers)
    for (Value *operand : mixer->operands())
      if (operand->getType()->isPointerTy() && !found.pointers.contains(operand))
        return std::nullopt;
  return found;
}

Argument &parameter_for(const Use &argument) {
  return *kernel::subroutine_called_by(*argument.getUser())->getArg(argument.getOperandNo());
}

/// Includes the accesses of subroutines. Empty if one of those does more with the address.
std::optional<SmallVector<Instruction *>> all_accesses(AllocaInst &variable) {
  SmallVector<Instruction *> accesses;
  SmallSetVector<Value *, 4> names;
  names.insert(&variable);
  for (unsigned next = 0; next < names.size(); ++next) {
    const std::optional<variable_uses> uses = trace_uses(*names[next]);
    if (!uses) return std::nullopt;
    append_range(accesses, uses->accesses);
    for (const Use *argument : uses->arguments) names.insert(&parameter_for(*argument));
  }
  return accesses;
}

/// The size by which the copies can be interleaved, or 0. An access of twice that size is
/// tolerated, because copies and fills are cut up without regard to the elements.
std::uint64_t element_size(ArrayRef<Instruction *> accesses) {
  std::uint64_t smallest = 8;
  for (const Instruction *access : accesses) smallest = std::min(smallest, access_size(*access));
  const bool regular = all_of(accesses, [&](const Instruction *access) {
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

void interleave_copies(Value &variable, std::uint64_t element, unsigned lanes);

/// A copy of the parameter's subroutine, in which the parameter is interleaved. A copy's name ends
/// in the element size of each parameter, so that calls share it in whichever order they ask.
Function &interleaved_at(Argument &parameter, std::uint64_t element, unsigned lanes) {
  constexpr StringLiteral infix = ".interleaved.";
  Function &subroutine = *parameter.getParent();
  const auto [origin, known] = subroutine.getName().split(infix);
  std::string sizes = known.str();
  sizes.resize(subroutine.arg_size(), '0');
  sizes[parameter.getArgNo()] = hexdigit(element);
  const std::string name = (origin + infix + sizes).str();
  if (Function *earlier = subroutine.getParent()->getFunction(name)) return *earlier;

  ValueToValueMapTy values;
  Function &copy = *CloneFunction(&subroutine, values);
  copy.setName(name);
  interleave_copies(*copy.getArg(parameter.getArgNo()), element, lanes);
  return copy;
}

void interleave_copies(Value &variable, std::uint64_t element, unsigned lanes) {
  const variable_uses uses = trace_uses(variable).value();
  for (const Use *argument : uses.arguments)
    cast<CallInst>(argument->getUser())
        ->setCalledFunction(&interleaved_at(parameter_for(*argument), element, lanes));
  for (Instruction *access : uses.accesses) {
    if (access_size(*access) == element)
      setLoadStoreAlignment(access, Align(element));
    else
      halve_access(*access, element, lanes);
  }
  for (Value *pointer : uses.pointers) {
    auto *step = dyn_cast<GetElementPtrInst>(pointer);
    if (!step) continue;
    IRBuilder<> b(step);
    Value *offset = emitGEPOffset(&b, step->getDataLayout(), step);
    step->replaceAllUsesWith(
        b.CreatePtrAdd(step->getPointerOperand(), b.CreateMul(offset, b.getInt64(lanes))));
    step->eraseFromParent();
  }
}

/// Variables whose addresses meet, as when a loop swaps two rows, can be interleaved only as one.
void merge_mixed_variables(Function &item) {
  EquivalenceClasses<AllocaInst *> mixed;
  for (Instruction &each : instructions(item)) {
    if (!isa<PHINode, SelectInst>(each) || !each.getType()->isPointerTy()) continue;
    SmallVector<const Value *> objects;
    getUnderlyingObjects(&each, objects);
    if (objects.size() < 2 || !all_of(objects, IsaPred<AllocaInst>)) continue;
    for (const Value *const object : objects)
      mixed.unionSets(cast<AllocaInst>(const_cast<Value *>(objects.front())),
                      cast<AllocaInst>(const_cast<Value *>(object)));
  }
  for (const auto *const group : mixed) {
    if (!group->isLeader()) continue;
    Align alignment(8);
    for (const AllocaInst *const variable : mixed.members(*group))
      alignment = std::max(alignment, variable->getAlign());
    IRBuilder<> b(&item.getEntryBlock(), item.getEntryBlock().begin());
    AllocaInst *const all = b.CreateAlloca(b.getInt8Ty());
    std::uint64_t bytes = 0;
    for (AllocaInst *const variable : mixed.members(*group)) {
      variable->replaceAllUsesWith(
          IRBuilder<>(variable).CreateConstInBoundsGEP1_64(b.getInt8Ty(), all, bytes));
      bytes += alignTo(size_of(*variable), alignment);
      variable->eraseFromParent();
    }
    all->setAllocatedType(ArrayType::get(b.getInt8Ty(), bytes));
    all->setAlignment(alignment);
  }
}

} // namespace

std::uint64_t private_bytes(const Function &item) {
  std::uint64_t total = 0;
  for (const Function *function : kernel::with_subroutines(item))
    for (const Instruction &instruction : function->getEntryBlock())
      if (const auto *variable = dyn_cast<AllocaInst>(&instruction))
        total += alignTo(size_of(*variable), variable->getAlign());
  return total;
}

void spread_private_memory(Function &item, unsigned lanes) {
  merge_mixed_variables(item);
  SmallVector<AllocaInst *> variables;
  for (Instruction &instruction : item.getEntryBlock())
    if (auto *variable = dyn_cast<AllocaInst>(&instruction)) variables.push_back(variable);

  for (AllocaInst *variable : variables) {
    const auto accesses = all_accesses(*variable);
    const std::uint64_t element = accesses ? element_size(*accesses) : 0;
    if (element) interleave_copies(*variable, element, lanes);
    const std::uint64_t copy_size =
        alignTo(size_of(*variable), std::max(variable->getAlign().value(), element));

    IRBuilder<> b(variable);
    AllocaInst *all = b.CreateAlloca(ArrayType::get(b.getInt8Ty(), copy_size * lanes));
    all->setAlignment(std::max(variable->getAlign(), Align(64)));
    Value *lane = b.CreateZExt(parameter::find(item, parameter::lane), b.getInt64Ty());
    variable->replaceAllUsesWith(
        b.CreatePtrAdd(all, b.CreateMul(lane, b.getInt64(element ? element : copy_size))));
    variable->eraseFromParent();
  }
}

} // namespace sheaf::spmd
