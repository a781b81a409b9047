// Guarded math: keeps a root or a division behind the test of its operand.
//
// An exact root or division has a slow path for zero and for negative numbers, which are just what
// such a test keeps out. LLVM thinks both cheap, and would run them before the test.
//   select (%x > 0), sqrt(%x), %y    =>    if (%x > 0) sqrt(pin(%x)) else %y
//
// A pin passes its value on, and cannot be moved above a branch.
//
// Needs: `unpin_guarded_math` after the optimiser.
#include "compiler/targets/ptx/steps.hpp"

#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace sheaf::targets::ptx {
namespace {

constexpr StringLiteral pin_prefix = "sheaf.pin.";
/// How many operations or blocks may lie between a test and what it guards.
constexpr unsigned reach = 4;

/// The operand that can send `operation` down its slow path, or null.
Use *risky_operand(Instruction &operation) {
  Type *const type = operation.getType();
  if (!type->isFloatTy() && !type->isDoubleTy()) return nullptr;
  const bool is_root = match(&operation, m_Sqrt(m_Value()));
  if (!is_root && operation.getOpcode() != Instruction::FDiv) return nullptr;
  Use &operand = operation.getOperandUse(is_root ? 0 : 1);
  return isa<Constant>(operand) || (type->isFloatTy() && operation.hasApproxFunc()) ? nullptr
                                                                                    : &operand;
}

/// Looks through the operations that keep a zero.
Value *origin_of(Value *value) {
  Value *inner = nullptr;
  if (auto *const conversion = dyn_cast<CastInst>(value))
    return origin_of(conversion->getOperand(0));
  return match(value, m_CombineOr(m_CombineOr(m_FAbs(m_Value(inner)), m_Sqrt(m_Value(inner))),
                                  m_FNeg(m_Value(inner))))
             ? origin_of(inner)
             : value;
}

bool tests(Value *condition, const Value *origin, unsigned depth = 0) {
  Value *a = nullptr, *b = nullptr;
  if (match(condition, m_Cmp(m_Value(a), m_Value(b))))
    return origin_of(a) == origin || origin_of(b) == origin;
  return depth < reach && match(condition, m_LogicalOp(m_Value(a), m_Value(b))) &&
         (tests(a, origin, depth + 1) || tests(b, origin, depth + 1));
}

/// If only one side of a select that tests `origin` needs `operation`, gives that side a branch.
void branch_round(Instruction &operation, const Value *origin) {
  SmallVector<Instruction *, reach> steps{&operation};
  while (steps.size() <= reach && steps.back()->hasOneUse()) {
    Instruction *const last = steps.back(), *const next = last->user_back();
    if (next->getParent() != operation.getParent()) return;
    auto *const choice = dyn_cast<SelectInst>(next);
    if (!choice) {
      if (!isa<BinaryOperator, UnaryOperator, CastInst>(next)) return;
      steps.push_back(next);
      continue;
    }
    if (!tests(choice->getCondition(), origin)) return;

    const bool if_true = choice->getTrueValue() == last;
    BasicBlock *const before = choice->getParent();
    IRBuilder<> build(choice);
    Value *const is_needed =
        if_true ? choice->getCondition() : build.CreateNot(choice->getCondition());
    Instruction *const end =
        SplitBlockAndInsertIfThen(build.CreateFreeze(is_needed), choice, false);
    for (Instruction *const step : steps) step->moveBefore(end->getIterator());
    PHINode *const result = IRBuilder<>(choice).CreatePHI(choice->getType(), 2);
    result->addIncoming(last, end->getParent());
    result->addIncoming(if_true ? choice->getFalseValue() : choice->getTrueValue(), before);
    return replace(*choice, result);
  }
}

bool is_guarded(const Instruction &operation, const Value *origin,
                const DominatorTree &dominators) {
  const DomTreeNode *above = dominators[operation.getParent()];
  for (unsigned depth = 0; above && depth < reach && (above = above->getIDom()); ++depth) {
    const auto *const branch = dyn_cast<BranchInst>(above->getBlock()->getTerminator());
    if (!branch || !branch->isConditional()) continue;
    Value *condition = branch->getCondition();
    if (auto *const frozen = dyn_cast<FreezeInst>(condition)) condition = frozen->getOperand(0);
    if (Value *inner = nullptr; match(condition, m_Not(m_Value(inner)))) condition = inner;
    if (tests(condition, origin)) return true;
  }
  return false;
}

void pin(Use &operand) {
  IRBuilder<> build(cast<Instruction>(operand.getUser()));
  Type *const type = operand->getType();
  FunctionCallee callee = build.GetInsertBlock()->getModule()->getOrInsertFunction(
      (pin_prefix + Twine(type->getPrimitiveSizeInBits())).str(), type, type);
  auto &function = cast<Function>(*callee.getCallee());
  function.setDoesNotAccessMemory();
  function.setDoesNotThrow();
  function.setWillReturn();
  operand.set(build.CreateCall(callee, operand.get()));
}

} // namespace

void pin_guarded_math(Function &entry) {
  SmallVector<Instruction *> operations = instructions_of<Instruction>(entry);
  erase_if(operations, [](Instruction *each) { return !risky_operand(*each); });
  for (Instruction *const each : operations) branch_round(*each, origin_of(*risky_operand(*each)));
  const DominatorTree dominators(entry);
  erase_if(operations, [&](Instruction *each) {
    return !is_guarded(*each, origin_of(*risky_operand(*each)), dominators);
  });
  for (Instruction *const each : operations) pin(*risky_operand(*each));
}

void unpin_guarded_math(Function &entry) {
  for (CallInst *call : instructions_of<CallInst>(entry))
    if (call->getCalledOperand()->getName().starts_with(pin_prefix))
      replace(*call, call->getArgOperand(0));
}

} // namespace sheaf::targets::ptx
