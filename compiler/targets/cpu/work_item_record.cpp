// An nd_item holds nothing, and a local accessor only an offset. So a kernel for a debugger keeps
// the rest in the variable `__sheaf_item`, which tools/gdb/sheaf_gdb/work_item.py reads.
//
// At a barrier the work-item leaves its code, and others take their turns. It first notes the
// address at which it will go on, so that a debugger can wait for it there.
#include "compiler/kernel/builtins.hpp"
#include "compiler/kernel/subroutines.hpp"
#include "compiler/targets/cpu/steps.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;
using sheaf::kernel::builtin;

namespace sheaf::targets::cpu {
namespace {

constexpr unsigned word_bits = 64;

/// Each field is a word or, if it goes by axis, a word for each dimension in SYCL's order.
struct field {
  StringLiteral name;
  std::optional<builtin> query;
  bool needs_groups;
};

constexpr field fields[] = {
    {"resumes_at", std::nullopt, false},           {"global_id", builtin::global_id, false},
    {"global_range", builtin::global_size, false}, {"local_id", builtin::local_id, true},
    {"local_range", builtin::local_size, true},    {"group_id", builtin::group_id, true},
    {"group_range", builtin::group_count, true},   {"local_memory", builtin::local_memory, true}};

CallInst *add_assembly(IRBuilder<> &b, const Twine &text, Type *result = nullptr) {
  return b.CreateCall(InlineAsm::get(FunctionType::get(result ? result : b.getVoidTy(), false),
                                     text.str(), result ? "=r" : "", /*hasSideEffects=*/true));
}

AllocaInst &add_record(Function &kernel) {
  const kernel::properties facts = kernel::read_properties(kernel);
  Module &module = *kernel.getParent();
  DISubprogram *scope = kernel.getSubprogram();
  DIBuilder describe(module);
  DIType *word = describe.createBasicType("unsigned long", word_bits, dwarf::DW_ATE_unsigned);
  DIType *by_axis = describe.createArrayType(
      facts.dimensions * word_bits, 0, word,
      describe.getOrCreateArray(describe.getOrCreateSubrange(0, facts.dimensions)));

  IRBuilder<> b(&kernel.getEntryBlock(), kernel.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  b.SetCurrentDebugLocation({});
  SmallVector<Value *> words;
  SmallVector<Metadata *> members;
  for (const auto &[name, query, needs_groups] : fields) {
    if (needs_groups && facts.kind != abi::kernel_kind::nd_range) continue;
    const bool has_axes = query && kernel::takes_axis(*query);
    DIType *type = has_axes ? by_axis : word;
    members.push_back(describe.createMemberType(nullptr, name, nullptr, 0, type->getSizeInBits(), 0,
                                                words.size() * word_bits, DINode::FlagZero, type));
    Function *asked = query ? kernel::declare(module, *query) : nullptr;
    if (!has_axes) words.push_back(asked ? b.CreateCall(asked) : cast<Value>(b.getInt64(0)));
    for (unsigned axis = facts.dimensions; has_axes && axis-- > 0;)
      words.push_back(b.CreateCall(asked, b.getInt32(axis)));
  }

  AllocaInst *record = IRBuilder<>(&kernel.getEntryBlock(), kernel.getEntryBlock().begin())
                           .CreateAlloca(ArrayType::get(b.getInt64Ty(), words.size()));
  record->setDebugLoc({});
  for (const auto [index, value] : enumerate(words))
    b.CreateStore(value, b.CreateConstGEP1_64(b.getInt64Ty(), record, index), true);
  DIType *type =
      describe.createStructType(nullptr, "sheaf_work_item", nullptr, 0, words.size() * word_bits, 0,
                                DINode::FlagZero, nullptr, describe.getOrCreateArray(members));
  describe.insertDeclare(
      record, describe.createAutoVariable(scope, "__sheaf_item", nullptr, 0, type),
      describe.createExpression(), DILocation::get(kernel.getContext(), scope->getLine(), 0, scope),
      b.GetInsertPoint());
  return *record;
}

/// Unoptimised code keeps its blocks in order, so a local label can be found ahead. The label has
/// an instruction of the barrier's line on each side, or gdb would show the frame of a caller.
void note_resumption(CallInst &barrier, AllocaInst &record, unsigned label) {
  IRBuilder<> b(&barrier);
  const std::string ahead = utostr(label) + "f";
  const std::string take_address = barrier.getModule()->getTargetTriple().isAArch64()
                                       ? "adrp $0, " + ahead + "\n\tadd $0, $0, :lo12:" + ahead
                                       : "leaq " + ahead + "(%rip), $0";
  b.CreateStore(add_assembly(b, take_address, b.getInt64Ty()), &record, true);
  b.SetInsertPoint(barrier.getNextNode());
  b.SetCurrentDebugLocation(barrier.getDebugLoc());
  b.CreateStore(b.getInt64(0), &record, true);
  add_assembly(b, utostr(label) + ":\n\tnop");
}

} // namespace

void describe_work_item(Function &kernel) {
  AllocaInst &record = add_record(kernel);
  unsigned label = 10;
  for (Function *each : kernel::with_subroutines(kernel))
    for (Instruction &instruction : make_early_inc_range(instructions(*each))) {
      const auto *intrinsic = dyn_cast<IntrinsicInst>(&instruction);
      const std::optional<builtin> called = kernel::builtin_called_by(instruction);
      if (called == builtin::group_barrier || called == builtin::sub_group_barrier) {
        note_resumption(cast<CallInst>(instruction), record, label++);
      } else if (intrinsic && intrinsic->getIntrinsicID() == Intrinsic::sideeffect) {
        IRBuilder<> b(&instruction);
        add_assembly(b, "nop");
        instruction.eraseFromParent();
      }
    }
}

void mark_ends_of_turns(Function &item) {
  DISubprogram *scope = item.getSubprogram();
  for (BasicBlock &block : item) {
    if (!isa<ReturnInst>(block.getTerminator())) continue;
    IRBuilder<> b(block.getTerminator());
    // With only one line here, `next` would find no new line until every work-item had run.
    for (const unsigned line : {scope->getLine() + 1, scope->getLine() + 2}) {
      b.SetCurrentDebugLocation(DILocation::get(item.getContext(), line, 0, scope));
      add_assembly(b, "nop");
    }
    block.getTerminator()->setDebugLoc(b.getCurrentDebugLocation());
  }
}

} // namespace sheaf::targets::cpu
