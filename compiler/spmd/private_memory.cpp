// Gives each lane its own copy of the private variables that stayed in memory.
//
// The copies are interleaved element by element, so that `array[k]` with a uniform `k` is one
// contiguous vector. A wider access takes several elements, and a narrower one a known part of one.
// If no size of element suits all accesses, the copies lie one after another.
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
#include <llvm/IR/PatternMatch.h>
#include <llvm/Support/KnownBits.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace sheaf::spmd {
namespace {

constexpr std::uint64_t widest_element = 8;

std::uint64_t size_of(const AllocaInst &variable) {
  return variable.getAllocationSize(variable.getDataLayout()).value_or(TypeSize::getZero());
}

std::uint64_t access_size(const Instruction &access) {
  return access.getDataLayout().getTypeStoreSize(getLoadStoreType(&access));
}

/// All uses of a variable whose address serves only for loads, stores, calls and distances.
struct variable_uses {
  SmallSetVector<Value *, 16> pointers;
  SmallVector<Instruction *> accesses;
  SmallVector<Use *> arguments;
  /// Each subtracts one of the pointers from another.
  SmallSetVector<Instruction *, 2> distances;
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
      else if (isa<PtrToIntInst>(user))
        for (User *reader : user->users()) found.distances.insert(cast<Instruction>(reader));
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
  for (const Instruction *distance : found.distances) {
    Value *to = nullptr, *from = nullptr;
    if (!match(distance, m_Sub(m_PtrToInt(m_Value(to)), m_PtrToInt(m_Value(from)))) ||
        !distance->getType()->isIntegerTy(64) || !found.pointers.contains(to) ||
        !found.pointers.contains(from))
      return std::nullopt;
  }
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

bool has_fixed_offset(const Instruction &access) {
  return isa<AllocaInst>(getLoadStorePointerOperand(&access)->stripInBoundsConstantOffsets());
}

/// Where in an element of that size the access starts, if that is known.
std::optional<std::uint64_t> start_in_element(const Instruction &access, std::uint64_t element) {
  if (getLoadStoreAlignment(&access) >= element) return 0;
  const KnownBits low =
      computeKnownBits(getLoadStorePointerOperand(&access), access.getDataLayout())
          .trunc(Log2_64(element));
  return low.isConstant() ? std::optional(low.getConstant().getZExtValue()) : std::nullopt;
}

/// In vector instructions, roughly. Nothing if the access does not suit that size of element.
std::optional<std::uint64_t> cost_of(const Instruction &access, std::uint64_t element) {
  constexpr std::uint64_t cost_of_part = 3, most_pieces = 4;
  const std::uint64_t size = access_size(access);
  const std::optional<std::uint64_t> start = start_in_element(access, element);
  if (start && *start + size <= element) return size == element ? 1 : cost_of_part;
  if (start != 0 || size % element != 0 ||
      (!has_fixed_offset(access) && size / element > most_pieces) ||
      getLoadStoreType(&access)->getPrimitiveSizeInBits() != 8 * size)
    return std::nullopt;
  return 2 * size / element;
}

/// The size by which the copies are best interleaved, or 0.
std::uint64_t element_size(ArrayRef<Instruction *> accesses) {
  std::uint64_t best = 0, least_cost = UINT64_MAX;
  for (std::uint64_t element = widest_element; element != 0; element /= 2) {
    std::uint64_t total = 0;
    for (const Instruction *access : accesses) {
      // An access with a variable index is usually in a loop.
      constexpr std::uint64_t repeats = 16;
      const std::optional<std::uint64_t> cost = cost_of(*access, element);
      total = cost ? SaturatingAdd(total, *cost * (has_fixed_offset(*access) ? 1 : repeats))
                   : UINT64_MAX;
    }
    if (total < least_cost) best = element, least_cost = total;
  }
  return best;
}

void split_access(Instruction &access, std::uint64_t element, unsigned lanes) {
  IRBuilder<> b(&access);
  const std::uint64_t size = access_size(access);
  Type *piece = b.getIntNTy(8 * element), *whole = b.getIntNTy(8 * size);
  auto *store = dyn_cast<StoreInst>(&access);
  Value *bits = store ? b.CreateBitCast(store->getValueOperand(), whole) : nullptr;
  for (std::uint64_t at = 0; at < size; at += element) {
    Value *place =
        b.CreateConstGEP1_64(b.getInt8Ty(), getLoadStorePointerOperand(&access), at * lanes);
    if (store) {
      b.CreateStore(b.CreateTrunc(at == 0 ? bits : b.CreateLShr(bits, 8 * at), piece), place);
    } else {
      Value *part = b.CreateZExt(b.CreateFreeze(b.CreateLoad(piece, place)), whole);
      bits = at == 0 ? part : b.CreateOr(b.CreateShl(part, 8 * at), bits);
    }
  }
  if (!store) access.replaceAllUsesWith(b.CreateBitCast(bits, access.getType()));
  access.eraseFromParent();
}

/// All steps are about to be scaled, but the step within an element must not be.
void keep_within_element(Instruction &access, std::uint64_t start, unsigned lanes) {
  Use &address = access.getOperandUse(isa<StoreInst>(access) ? 1 : 0);
  IRBuilder<> b(&access);
  if (start != 0) address.set(b.CreatePtrAdd(address, b.getInt64(start - start * lanes)));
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
    const std::uint64_t start = start_in_element(*access, element).value();
    if (access_size(*access) > element) {
      split_access(*access, element, lanes);
    } else {
      setLoadStoreAlignment(access, commonAlignment(Align(element), start));
      keep_within_element(*access, start, lanes);
    }
  }
  for (Instruction *distance : uses.distances) {
    distance->dropPoisonGeneratingFlags();
    Value *unscaled = IRBuilder<>(distance->getNextNode()).CreateAShr(distance, Log2_32(lanes));
    distance->replaceUsesWithIf(unscaled,
                                [&](const Use &use) { return use.getUser() != unscaled; });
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
    Align alignment(widest_element);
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
    const Align own_alignment = variable->getAlign();
    variable->setAlignment(std::max(own_alignment, Align(widest_element)));
    const auto accesses = all_accesses(*variable);
    const std::uint64_t element = accesses ? element_size(*accesses) : 0;
    if (element) interleave_copies(*variable, element, lanes);
    const std::uint64_t copy_size =
        alignTo(size_of(*variable), std::max(own_alignment.value(), element));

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
