#include "compiler/instrument/kernel.hpp"

#include "compiler/instrument/accesses.hpp"
#include "compiler/instrument/sites.hpp"
#include "compiler/kernel/batched.hpp"
#include "compiler/kernel/builtins.hpp"
#include "compiler/kernel/kernel.hpp"
#include "compiler/kernel/needs.hpp"

#include <sheaf/abi/builtins.hpp>
#include <sheaf/abi/check.hpp>

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;
using sheaf::kernel::builtin;

namespace sheaf::instrument {
namespace {

struct index_claim {
  Value *array;
  Value *dimension;
  Value *index;
  Value *extent;
};

struct sized_array {
  abi::checked_array kind;
  std::uint64_t bytes;
};

struct planned_access {
  Instruction *at;
  /// The index among the instruction's accesses, whose addresses change when the claims are
  /// removed.
  std::size_t position;
  SmallVector<index_claim, 3> claims;
};

bool is_index_claim(const Value *value) {
  const auto *call = dyn_cast<CallInst>(value);
  return call && call->getCalledOperand()->getName() == kernel::index_claim_name;
}

/// Only the element itself and its members count. `&array[size]` is a valid end of a range.
SmallVector<index_claim, 3> claims_about(Value *address, const DataLayout &layout) {
  if (!address) return {};
  APInt offset(64, 0);
  Value *element = address->stripAndAccumulateConstantOffsets(layout, offset, true);
  SmallVector<index_claim, 3> claims;
  if (offset.isNegative()) return claims;
  for (; is_index_claim(element); element = cast<CallInst>(element)->getArgOperand(0)) {
    const auto &call = *cast<CallInst>(element);
    claims.push_back({call.getArgOperand(1), call.getArgOperand(2), call.getArgOperand(3),
                      call.getArgOperand(4)});
  }
  return claims;
}

std::optional<sized_array> as_sized_array(const Value &object, const DataLayout &layout) {
  if (const auto *own = dyn_cast<AllocaInst>(&object))
    return sized_array{abi::checked_array::private_memory,
                       own->getAllocationSize(layout).value_or(TypeSize::getZero())};
  if (const auto *table = dyn_cast<GlobalVariable>(&object); table && table->isConstant())
    return sized_array{abi::checked_array::constant,
                       layout.getTypeAllocSize(table->getValueType())};
  if (kernel::builtin_called_by(object) == builtin::group_memory)
    return sized_array{abi::checked_array::group_memory,
                       kernel::constant_argument(cast<CallInst>(object), 0)};
  return std::nullopt;
}

/// No other work-item writes these objects, or only Sheaf's own code does.
bool needs_no_watching(const Value *object) {
  const auto *table = dyn_cast<GlobalVariable>(object);
  return isa<AllocaInst, Argument>(object) || (table && table->isConstant()) ||
         kernel::builtin_called_by(*object) == builtin::launch_scratch;
}

class instrumenter {
public:
  instrumenter(Module &module, StringRef own_headers)
      : m_module(module), m_entry(kernel::entry_of(module)),
        m_facts(kernel::read_properties(m_entry)), m_sites(module, own_headers),
        b(module.getContext()) {}

  void run() {
    std::vector<planned_access> accesses;
    SmallVector<CallInst *> meetings, claims;
    for (Instruction &instruction : instructions(m_entry)) {
      for (const auto &[position, each] : enumerate(accesses_of(instruction)))
        accesses.push_back({&instruction, position, claims_about(each.address, layout())});
      if (is_index_claim(&instruction)) claims.push_back(cast<CallInst>(&instruction));
      if (const std::optional<builtin> called = kernel::builtin_called_by(instruction);
          called && is_contained({builtin::group_barrier, builtin::sub_group_barrier,
                                  builtin::shuffle_u32, builtin::shuffle_u64, builtin::ballot},
                                 *called))
        meetings.push_back(cast<CallInst>(&instruction));
    }
    for (CallInst *claim : claims) claim->replaceAllUsesWith(claim->getArgOperand(0));
    for (CallInst *claim : claims) claim->eraseFromParent();

    b.SetInsertPoint(m_entry.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    gather_allocas();
    m_item = item_number();
    for (const planned_access &each : accesses)
      watch(*each.at, accesses_of(*each.at)[each.position], each.claims);
    for (CallInst *meeting : meetings) watch_meeting(*meeting);
    move_group_memory();
  }

private:
  const DataLayout &layout() const { return m_module.getDataLayout(); }

  /// Tests of indices split the entry block, and an alloca after the split would be dynamic.
  void gather_allocas() {
    for (Instruction &instruction :
         make_early_inc_range(make_range(b.GetInsertPoint(), m_entry.getEntryBlock().end())))
      if (isa<AllocaInst>(instruction)) instruction.moveBefore(b.GetInsertPoint());
  }

  Value *item_number() {
    const auto ask = [&](builtin query, ArrayRef<Value *> arguments) {
      return b.CreateCall(kernel::declare(m_module, query), arguments);
    };
    if (m_facts.kind == abi::kernel_kind::nd_range) return ask(builtin::local_linear_id, {});
    Value *number = b.getInt64(0);
    if (m_facts.kind == abi::kernel_kind::single_task) return number;
    for (unsigned axis = m_facts.dimensions; axis-- != 0;) {
      Value *id = b.CreateSub(ask(builtin::global_id, b.getInt32(axis)),
                              ask(builtin::global_offset, b.getInt32(axis)));
      number = b.CreateAdd(b.CreateMul(number, ask(builtin::global_size, b.getInt32(axis))), id);
    }
    return number;
  }

  CallInst *tell(StringRef name, ArrayRef<Value *> arguments) {
    const auto types = map_to_vector(arguments, [](Value *each) { return each->getType(); });
    auto *callee = cast<Function>(
        m_module.getOrInsertFunction(name, FunctionType::get(b.getVoidTy(), types, false))
            .getCallee());
    callee->setDoesNotThrow();
    callee->setMemoryEffects(MemoryEffects::inaccessibleMemOnly() |
                             MemoryEffects::argMemOnly(ModRefInfo::Ref));
    return b.CreateCall(callee, arguments);
  }

  Function &tell_for_lanes(StringRef name, Constant *site, Value *size, Value *address) {
    if (!address) address = ConstantPointerNull::get(b.getPtrTy());
    Function &callee = *tell(name, {site, size, m_item, b.getInt32(1), address, b.getInt64(0)})
                            ->getCalledFunction();
    callee.addFnAttr(kernel::batched_attribute);
    return callee;
  }

  void report_if(Value *is_outside, Instruction &at, Constant *site, const index_claim &claim) {
    if (const auto *known = dyn_cast<Constant>(is_outside); known && known->isNullValue()) return;
    b.SetInsertPoint(SplitBlockAndInsertIfThen(
        is_outside, &at, false, MDBuilder(b.getContext()).createUnlikelyBranchWeights()));
    tell("__sheaf_check_outside",
         {site, m_item, claim.array, claim.dimension, claim.index, claim.extent});
    b.SetInsertPoint(&at);
  }

  void test_bounds(Instruction &at, Constant *site, Value *address, Value *bytes) {
    Value *object = getUnderlyingObject(address, 0);
    const std::optional<sized_array> array = as_sized_array(*object, layout());
    if (!array) return;

    // The offset comes from the indices, since taking a private array's address would keep it out
    // of registers.
    Value *offset = b.getInt64(0);
    for (Value *step = address; step != object;) {
      auto *indexing = dyn_cast<GEPOperator>(step);
      SmallMapVector<Value *, APInt, 4> scaled;
      APInt fixed(64, 0);
      if (!indexing || !indexing->collectOffset(layout(), 64, scaled, fixed)) return;
      offset = b.CreateAdd(offset, b.getInt(fixed));
      for (const auto &[index, scale] : scaled)
        offset = b.CreateAdd(
            offset, b.CreateMul(b.CreateSExtOrTrunc(index, b.getInt64Ty()), b.getInt(scale)));
      step = indexing->getPointerOperand();
    }
    Value *extent = b.getInt64(array->bytes);
    report_if(b.CreateOr(b.CreateICmpUGT(offset, extent),
                         b.CreateICmpUGT(bytes, b.CreateSub(extent, offset))),
              at, site,
              {b.getInt32(static_cast<std::uint32_t>(array->kind)), b.getInt32(0), offset, extent});
  }

  void watch(Instruction &at, const access &what, ArrayRef<index_claim> claims) {
    b.SetInsertPoint(&at);
    Constant *site = m_sites.site(at, what.kind);
    Value *bytes = b.CreateZExt(what.bytes, b.getInt64Ty());
    Value *address = what.address;
    if (address) {
      for (const index_claim &claim : reverse(claims))
        report_if(b.CreateICmpUGE(claim.index, claim.extent), at, site, claim);
      test_bounds(at, site, address, bytes);

      SmallVector<const Value *> objects;
      getUnderlyingObjects(address, objects, nullptr, 0);
      if (all_of(objects, needs_no_watching)) {
        // An atomic on such an object still orders other memory.
        if ((what.kind & abi::check_atomic) == 0) return;
        address = nullptr;
        bytes = b.getInt64(0);
      }
    }
    tell_for_lanes("__sheaf_check_items", site, bytes, address);
  }

  void watch_meeting(CallInst &meeting) {
    Constant *site = m_sites.unique_site(meeting, 0);
    const bool is_of_group = kernel::builtin_called_by(meeting) == builtin::group_barrier;
    Value *size = b.getInt64(is_of_group ? 0 : m_facts.sub_group_size());
    b.SetInsertPoint(&meeting);
    tell_for_lanes("__sheaf_check_arrive", site, size, nullptr).setConvergent();
    // In scalar code the other work-items must have their turn, even if the collective's result is
    // unused.
    if (!is_of_group)
      b.CreateCall(kernel::declare(m_module, builtin::sub_group_barrier),
                   b.getInt32(static_cast<std::uint32_t>(abi::memory_scope::sub_group)));
    b.SetInsertPoint(meeting.getNextNode());
    tell_for_lanes("__sheaf_check_depart", site, size, nullptr).setConvergent();
  }

  /// The checker cannot tell an array on the stack from private memory.
  void move_group_memory() {
    kernel::merge_group_memory_calls(m_entry);
    const std::uint64_t below =
        alignTo(kernel::group_memory_bytes(m_entry), abi::check_local_gap) + abi::check_local_gap;
    std::uint64_t end = 0;
    for (CallInst *array : kernel::calls_to(m_entry, builtin::group_memory)) {
      const std::uint64_t offset = alignTo(end, kernel::constant_argument(*array, 1));
      end = offset + kernel::constant_argument(*array, 0);
      b.SetInsertPoint(array);
      Value *accessors = b.CreateCall(kernel::declare(m_module, builtin::local_memory));
      array->replaceAllUsesWith(b.CreatePtrAdd(accessors, b.getInt64(offset - below)));
      array->eraseFromParent();
    }
  }

  Module &m_module;
  Function &m_entry;
  const kernel::properties m_facts;
  site_table m_sites;
  IRBuilder<> b;
  Value *m_item = nullptr;
};

} // namespace

void instrument_kernel(Module &kernel, StringRef own_headers) {
  instrumenter(kernel, own_headers).run();
}

} // namespace sheaf::instrument
