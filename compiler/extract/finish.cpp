#include "compiler/extract/finish.hpp"

#include "compiler/extract/address_spaces.hpp"
#include "compiler/extract/alignment.hpp"
#include "compiler/extract/atomics.hpp"
#include "compiler/extract/chosen_variables.hpp"
#include "compiler/extract/device_globals.hpp"
#include "compiler/extract/group_statics.hpp"
#include "compiler/extract/hierarchy.hpp"
#include "compiler/extract/import.hpp"
#include "compiler/extract/lone_items.hpp"
#include "compiler/extract/operator_sums.hpp"
#include "compiler/extract/sharing.hpp"
#include "compiler/extract/simplify.hpp"
#include "compiler/extract/small_powers.hpp"
#include "compiler/extract/spare_barriers.hpp"
#include "compiler/extract/specialization.hpp"
#include "compiler/extract/tangles.hpp"
#include "compiler/kernel/builtins.hpp"
#include "compiler/kernel/kernel.hpp"
#include "compiler/kernel/subroutines.hpp"
#include "compiler/kernel/verify.hpp"
#include "compiler/targets/common/fast_math.hpp"

#include <sheaf/abi/builtins.hpp>

#include <llvm/ADT/StringSwitch.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Scalar/LowerConstantIntrinsics.h>

#include <llvm/Analysis/TargetLibraryInfo.h>

using namespace llvm;

namespace sheaf::extract {
namespace {

using kernel::builtin;

void replace(Instruction &instruction, Value *with) {
  instruction.replaceAllUsesWith(with);
  instruction.eraseFromParent();
}

/// Functions with one right answer, which every target has an instruction for.
Intrinsic::ID exact_intrinsic(StringRef name) {
  name.consume_back("f");
  return StringSwitch<Intrinsic::ID>(name)
      .Case("sqrt", Intrinsic::sqrt)
      .Case("fma", Intrinsic::fma)
      .Case("fabs", Intrinsic::fabs)
      .Case("copysign", Intrinsic::copysign)
      .Case("floor", Intrinsic::floor)
      .Case("ceil", Intrinsic::ceil)
      .Case("trunc", Intrinsic::trunc)
      .Case("rint", Intrinsic::rint)
      .Default(Intrinsic::not_intrinsic);
}

void purify_math(CallInst &call, Function &callee) {
  const auto has_result_type = [&](const Value *value) {
    return value->getType() == call.getType();
  };
  const Intrinsic::ID exact = exact_intrinsic(callee.getName());
  if (exact && all_of(call.args(), has_result_type)) {
    const SmallVector<Value *, 3> arguments(call.args());
    return replace(call,
                   IRBuilder<>(&call).CreateIntrinsic(call.getType(), exact, arguments, &call));
  }
  const bool has_output =
      any_of(callee.args(), [](const Argument &each) { return each.getType()->isPointerTy(); });
  callee.setMemoryEffects(has_output ? MemoryEffects::argMemOnly(ModRefInfo::Mod)
                                     : MemoryEffects::none());
  callee.setWillReturn();
  callee.setNotConvergent();
  // Clang describes the write to errno with this metadata.
  call.setMetadata(LLVMContext::MD_tbaa, nullptr);
}

/// Under _FORTIFY_SOURCE, printf has another name and an extra first argument.
void unfortify_printf(CallInst &call) {
  IRBuilder<> builder(&call);
  const FunctionCallee printf = call.getModule()->getOrInsertFunction(
      "printf", FunctionType::get(builder.getInt32Ty(), builder.getPtrTy(), true));
  replace(call, builder.CreateCall(printf, SmallVector<Value *>(drop_begin(call.args()))));
}

/// Replaces a query of a variable axis, as in `item.get_id(d)`, by a select among all three axes.
void fix_axis(CallInst &call) {
  Value *axis = call.getArgOperand(0);
  if (isa<ConstantInt>(axis)) return;
  IRBuilder<> builder(&call);
  Value *result = builder.CreateCall(call.getCalledFunction(), builder.getInt32(0));
  for (const unsigned other : {1, 2}) {
    Value *answer = builder.CreateCall(call.getCalledFunction(), builder.getInt32(other));
    Value *is_asked = builder.CreateICmpEQ(axis, builder.getInt32(other));
    result = builder.CreateSelect(is_asked, answer, result);
  }
  replace(call, result);
}

void settle_builtin(CallInst &call, builtin which, unsigned &next_site) {
  IRBuilder<> builder(&call);
  if (kernel::takes_axis(which)) return fix_axis(call);
  switch (which) {
  case builtin::group_barrier:
  case builtin::sub_group_barrier:
    if (!isa<ConstantInt>(call.getArgOperand(0)))
      call.setArgOperand(0, builder.getInt32(static_cast<unsigned>(abi::memory_scope::system)));
    return;
  case builtin::local_memory:
    // SYCL makes a local accessor in any other kind of kernel an error of the submission.
    if (kernel::read_properties(*call.getFunction()).kind == abi::kernel_kind::nd_range) return;
    builder.CreateIntrinsic(Intrinsic::trap, {});
    return replace(call, PoisonValue::get(call.getType()));
  case builtin::group_memory:
    call.setArgOperand(2, builder.getInt32(next_site++));
    // Programs cut an array of bytes into vectors, since GPUs' compilers align it for that.
    if (constexpr std::uint64_t widest_load = 16; kernel::constant_argument(call, 0) >= widest_load)
      call.setArgOperand(
          1, builder.getInt64(std::max(kernel::constant_argument(call, 1), widest_load)));
    kernel::declare(*call.getModule(), which);
    return;
  default: return;
  }
}

void settle_calls(Function &entry) {
  unsigned next_site = 0;
  for (Instruction &instruction : make_early_inc_range(instructions(entry))) {
    auto *call = dyn_cast<CallInst>(&instruction);
    Function *callee = call ? call->getCalledFunction() : nullptr;
    if (!callee) continue;
    // Inlining claims that a call leaves `__restrict` memory alone, but other work-items write to
    // that memory during a barrier.
    if (!callee->isIntrinsic()) {
      call->setMetadata(LLVMContext::MD_noalias, nullptr);
      call->setMetadata(LLVMContext::MD_alias_scope, nullptr);
    }
    call->setTailCallKind(CallInst::TCK_None);

    if (const auto which = kernel::builtin_declared_by(*callee))
      settle_builtin(*call, *which, next_site);
    else if (kernel::is_math_function(*callee))
      purify_math(*call, *callee);
    else if (callee->getName() == "__printf_chk")
      unfortify_printf(*call);
    else if (callee->getName() == "printf" || callee->getName() == "__assert_fail")
      callee->setNotConvergent();
  }
}

/// An array whose length was a variable until inlining becomes a static alloca.
void hoist_fixed_allocas(Function &entry) {
  for (Instruction &instruction : make_early_inc_range(instructions(entry))) {
    auto *variable = dyn_cast<AllocaInst>(&instruction);
    const auto *intrinsic = dyn_cast<IntrinsicInst>(&instruction);
    if (variable && isa<ConstantInt>(variable->getArraySize()) && !variable->isStaticAlloca())
      variable->moveBefore(entry.getEntryBlock().begin());
    else if (intrinsic && intrinsic->getIntrinsicID() == Intrinsic::stackrestore)
      instruction.eraseFromParent();
    else if (intrinsic && intrinsic->getIntrinsicID() == Intrinsic::stacksave)
      replace(instruction, PoisonValue::get(instruction.getType()));
  }
}

/// Drops hints to the host's tools, which no lowering should have to know.
void drop_hints(Function &entry) {
  for (Instruction &instruction : make_early_inc_range(instructions(entry))) {
    const auto *intrinsic = dyn_cast<IntrinsicInst>(&instruction);
    switch (intrinsic ? intrinsic->getIntrinsicID() : Intrinsic::not_intrinsic) {
    case Intrinsic::annotation:
    case Intrinsic::ptr_annotation:
    case Intrinsic::launder_invariant_group:
    case Intrinsic::strip_invariant_group: replace(instruction, instruction.getOperand(0)); break;
    case Intrinsic::var_annotation:
    case Intrinsic::fake_use: instruction.eraseFromParent(); break;
    default: break;
    }
  }
}

void protect_closure(Function &entry) {
  const kernel::properties facts = kernel::read_properties(entry);
  const Align alignment(facts.closure_alignment);
  Argument *closure = entry.getArg(0);
  if (!kernel::only_reads_closure(entry)) {
    IRBuilder<> builder(&entry.getEntryBlock(), entry.getEntryBlock().begin());
    AllocaInst *copy =
        builder.CreateAlloca(ArrayType::get(builder.getInt8Ty(), facts.closure_size));
    copy->setAlignment(alignment);
    closure->replaceAllUsesWith(copy);
    builder.SetInsertPointPastAllocas(&entry);
    builder.CreateMemCpy(copy, alignment, closure, alignment, facts.closure_size);
  }
  AttrBuilder promises(entry.getContext());
  promises.addAttribute(Attribute::NoAlias).addAttribute(Attribute::ReadOnly);
  promises.addAlignmentAttr(alignment).addDereferenceableAttr(facts.closure_size);
  closure->addAttrs(promises);
}

/// A kernel may make polymorphic objects. A use of a virtual table's slot is left for the verifier.
void empty_virtual_tables(Module &kernel) {
  if (Function *slot = kernel.getFunction(virtual_slot_name))
    slot->replaceUsesWithIf(ConstantPointerNull::get(slot->getType()),
                            [](const Use &use) { return isa<ConstantAggregate>(use.getUser()); });
}

void drop_unused_globals(Module &module, const Function &entry) {
  for (bool changed = true; std::exchange(changed, false);)
    for (GlobalValue &global : make_early_inc_range(module.global_values())) {
      global.removeDeadConstantUsers();
      if (&global == &entry || !global.use_empty()) continue;
      global.eraseFromParent();
      changed = true;
    }
}

} // namespace

void finish(Module &kernel, bool is_checked) {
  Function &entry = kernel::entry_of(kernel);
  simplifier simplify;
  const bool had_calls = kernel::with_subroutines(entry).size() > 1;
  choose_subroutines(entry, is_checked || any_of(kernel, is_hierarchy_builtin));

  // Folding a branch can free a variable for promotion, and promoting it can fold a branch.
  const auto simplify_fully = [&](Function &code) {
    for (unsigned before = ~0U, now; (now = code.getInstructionCount()) < before; before = now)
      simplify.run(code);
  };
  const TargetLibraryInfoImpl library(kernel.getTargetTriple());
  for (Function *code : kernel::with_subroutines(entry)) {
    // `__builtin_constant_p` must see the arguments of what has just been inlined.
    if (had_calls) simplify.run(*code);
    lowerConstantIntrinsics(*code, TargetLibraryInfo(library), nullptr);
    drop_hints(*code);
    hoist_fixed_allocas(*code);
    simplify_fully(*code);
    // The checker would take a piece of a copy that holds only padding for an unwritten read.
    if (!is_checked && branch_on_chosen_variables(*code)) simplify_fully(*code);
    if (code == &entry) continue;
    apply_alignment_promises(*code);
    settle_calls(*code);
    multiply_out_small_powers(*code);
  }
  mark_pure_subroutines(entry);

  place_specialization_constants(entry);
  place_device_globals(entry);
  place_group_statics(entry);
  apply_alignment_promises(entry);
  lower_atomic_builtins(entry);
  if (answer_as_lone_item(entry)) simplify_fully(entry);
  settle_calls(entry);
  multiply_out_small_powers(entry);
  lower_hierarchy(entry);
  if (resolve_address_spaces(entry)) simplify_fully(entry);
  if (resolve_tangles(entry)) simplify_fully(entry);
  protect_closure(entry);
  simplify.run(entry);
  kernel::merge_group_memory_calls(entry);
  if (!is_checked) drop_spare_barriers(entry);
  for (Function *each : kernel::with_subroutines(entry)) {
    doubt_alignment_in_records(*each);
    fuse_operator_sums(*each);
  }
  targets::settle_fast_math(entry);
  empty_virtual_tables(kernel);
  drop_unused_globals(kernel, entry);
  const bool is_flat = kernel::with_subroutines(entry).size() == 1;
  kernel.addModuleFlag(Module::Error, kernel::version_flag,
                       is_flat ? kernel::flat_format_version : kernel::format_version);
}

} // namespace sheaf::extract
