#include "compiler/extract/flatten.hpp"

#include "compiler/extract/host_habits.hpp"
#include "compiler/extract/indexed_members.hpp"
#include "compiler/kernel/subroutines.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Support/SaveAndRestore.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

namespace sheaf::extract {
namespace {

/// Inlining can turn a call through a pointer into a direct call, which takes another round. Only a
/// function that is handed its own address goes on for ever.
constexpr unsigned max_rounds = 64;

/// A shorter function is always inlined.
constexpr std::size_t shortest_subroutine = 100;

constexpr StringLiteral recursion = "recursion is not allowed";

bool is_indirect_call(const Instruction &instruction) {
  const auto *call = dyn_cast<CallInst>(&instruction);
  return call && call->isIndirectCall();
}

/// Finds queries such as `sheaf::on_device()`. Answering them first avoids copying host-only code.
bool may_be_a_query(const Function &function) {
  return function.arg_empty() && function.getReturnType()->isIntegerTy(1);
}

bool reads_variable_arguments(const Function &function) {
  return function.isVarArg() && any_of(instructions(function), IsaPred<VAStartInst>);
}

} // namespace

void refuse(CallInst &call, const Twine &why) {
  call.addFnAttr(Attribute::get(call.getContext(), refused_attribute, why.str()));
}

flattener::flattener(const Module &model, definition_finder find, variable_typer type_of,
                     copy_editor edit)
    : workshop("workshop", model.getContext()),
      same_type(type_of ? variable_typer(&DILocalVariable::getType) : nullptr),
      imports(workshop, model, std::move(find), std::move(type_of), std::move(edit)) {}

std::unique_ptr<Module> flattener::isolate(ArrayRef<Function *> functions) {
  auto result = std::make_unique<Module>("kernel", workshop.getContext());
  importer into_result(*result, workshop, nullptr, same_type);
  for (Function *source : functions) {
    Function &flat = imports.declare(*source);
    flatten(flat);
    // A long function may be all that hides a pointer's value.
    if (any_of(instructions(flat), is_indirect_call)) {
      const SaveAndRestore everything(leaves_shared_calls, false);
      inline_all(flat);
    }
    copy_out(flat, into_result);
    into_result.declare(flat).setName(source->getName());
  }
  return result;
}

void flattener::copy_out(Function &flat, importer &into_result) {
  if (!into_result.define(into_result.declare(flat))) return;
  for (const Instruction &instruction : instructions(flat))
    if (Function *callee = kernel::subroutine_called_by(instruction);
        may_be_shared.contains(callee))
      copy_out(*callee, into_result);
}

void flattener::flatten(Function &copy) {
  if (!imports.define(copy)) return;
  in_progress.insert(&copy);
  drop_host_habits(copy);
  loosen_indexed_members(copy);
  if (inline_calls(copy, may_be_a_query)) simplify.run(copy);
  inline_all(copy);
  in_progress.erase(&copy);

  const auto is_shared = [&](const Function &callee) { return may_be_shared.contains(&callee); };
  if (copy.getInstructionCount() >= shortest_subroutine &&
      kernel::suits_a_subroutine(copy, is_shared))
    may_be_shared.insert(&copy);
}

void flattener::inline_all(Function &copy) {
  const auto any = [](const Function &) { return true; };
  inline_calls(copy, any);
  unsigned round = 0;
  do simplify.run(copy);
  while (inline_calls(copy, any, ++round < max_rounds));
}

bool flattener::inline_calls(Function &caller, function_ref<bool(const Function &)> wanted,
                             bool may_continue) {
  SmallVector<CallInst *> calls;
  std::size_t size = 0;
  for (Instruction &instruction : instructions(caller)) {
    ++size;
    auto *call = dyn_cast<CallInst>(&instruction);
    const Function *callee = call ? call->getCalledFunction() : nullptr;
    if (callee && callee->getName().starts_with(defined_prefix) && wanted(*callee) &&
        !call->hasFnAttr(refused_attribute))
      calls.push_back(call);
  }

  bool changed = false;
  for (CallInst *call : calls) {
    Function &callee = *call->getCalledFunction();
    if (in_progress.contains(&callee) || !may_continue) {
      refuse(*call, recursion);
      continue;
    }
    flatten(callee);
    if (leaves_shared_calls && may_be_shared.contains(&callee)) continue;
    size += callee.getInstructionCount();
    InlineFunctionInfo info;
    if (callee.isDeclaration())
      refuse(*call, "it takes the address of a label");
    else if (reads_variable_arguments(callee))
      refuse(*call, "it takes a variable number of arguments");
    else if (size > kernel::most_instructions)
      refuse(*call, too_large_to_inline);
    else if (const InlineResult result = InlineFunction(*call, info); !result.isSuccess())
      refuse(*call, Twine("it cannot be inlined (") + result.getFailureReason() + ")");
    else
      changed = true;
  }
  return changed;
}

} // namespace sheaf::extract
