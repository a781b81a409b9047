#include "compiler/targets/common/fast_math.hpp"

#include "compiler/kernel/kernel.hpp"
#include "compiler/kernel/subroutines.hpp"
#include "compiler/kernel/verify.hpp"
#include "compiler/targets/common/math.hpp"
#include "compiler/targets/common/rewriting.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace sheaf::targets {
namespace {

/// A kernel that has flags but not this attribute still had the flags when its general code was
/// optimised.
constexpr StringLiteral settled_attribute = "sheaf-settled-math";

/// IEEE 754 leaves these functions no choice of result. Intrinsics and C functions share the names.
constexpr StringLiteral exact_functions[] = {
    "arithmetic", "canonicalize", "ceil",       "copysign",  "fabs",      "fdim",      "floor",
    "fma",        "fmod",         "fmuladd",    "frexp",     "ilogb",     "ldexp",     "llrint",
    "llround",    "logb",         "lrint",      "lround",    "maximum",   "maxnum",    "maximumnum",
    "minimum",    "minnum",       "minimumnum", "modf",      "nearbyint", "nextafter", "remainder",
    "remquo",     "rint",         "round",      "roundeven", "scalbn",    "sqrt",      "trunc",
    "fmax",       "fmin"};

FastMathFlags flags_of(const Value &value) {
  const auto *operation = dyn_cast<FPMathOperator>(&value);
  return operation ? operation->getFastMathFlags() : FastMathFlags();
}

bool has_flags(const Instruction &instruction) {
  const auto *call = dyn_cast<CallInst>(&instruction);
  return flags_of(instruction).any() ||
         (call && call->getAttributes().hasAttrSomewhere(Attribute::NoFPClass));
}

bool divides_by_quick_root(const Instruction &instruction) {
  return match(&instruction, m_FDiv(m_Value(), m_Sqrt(m_Value()))) &&
         instruction.getType()->isFloatTy() && instruction.hasAllowReciprocal() &&
         instruction.hasApproxFunc();
}

/// A GPU's exact division and root take several times as long as its approximate forms.
bool may_be_approximated(const Instruction &instruction) {
  return flags_of(instruction).approxFunc() &&
         (instruction.getOpcode() == Instruction::FDiv || match(&instruction, m_Sqrt(m_Value())));
}

/// Whether a variable is fed back to itself through operations that may be reordered. LLVM
/// vectorises such a sum in scalar code.
bool accumulates_in_any_order(const Instruction &instruction) {
  if (!isa<PHINode>(instruction) || !instruction.getType()->isFPOrFPVectorTy()) return false;
  SmallSetVector<const User *, 8> reached;
  const auto follow = [&](const Value &value) {
    for (const User *user : value.users())
      if (flags_of(*user).allowReassoc() || isa<PHINode>(user)) reached.insert(user);
  };
  follow(instruction);
  for (std::size_t next = 0; next < reached.size(); ++next) follow(*reached[next]);
  return reached.contains(&instruction) && !all_of(reached, IsaPred<PHINode>);
}

void drop_flags(Instruction &instruction) {
  if (isa<FPMathOperator>(instruction)) instruction.copyFastMathFlags(FastMathFlags());
  auto *call = dyn_cast<CallInst>(&instruction);
  if (!call) return;
  Function *callee = call->getCalledFunction();
  call->removeRetAttr(Attribute::NoFPClass);
  if (callee) callee->removeRetAttr(Attribute::NoFPClass);
  for (unsigned position = 0; position < call->arg_size(); ++position) {
    call->removeParamAttr(position, Attribute::NoFPClass);
    if (callee) callee->removeParamAttr(position, Attribute::NoFPClass);
  }
}

/// The closure is the first parameter of a kernel and of an item function.
bool comes_from_closure(const Value &value, unsigned depth = 0) {
  constexpr unsigned deepest = 6;
  if (const auto *load = dyn_cast<LoadInst>(&value))
    return load->getPointerOperand()->stripInBoundsConstantOffsets() ==
           load->getFunction()->arg_begin();
  if (!isa<BinaryOperator, UnaryOperator, CastInst>(value)) return isa<Constant>(value);
  return depth < deepest &&
         all_of(
             cast<User>(value).operand_values(),
             [&](const Value *operand) { return comes_from_closure(*operand, depth + 1); });
}

bool may_use_reciprocal(const Value *division, const Value *divisor) {
  return match(division, m_FDiv(m_Unless(m_FPOne()), m_Specific(divisor))) &&
         flags_of(*division).allowReciprocal();
}

bool reciprocal_pays(const Instruction &division, const LoopInfo &loops) {
  const Value *divisor = division.getOperand(1);
  if (const auto *constant = dyn_cast<ConstantFP>(divisor)) {
    APFloat inverse(constant->getValue().getSemantics(), 1);
    inverse.divide(constant->getValue(), APFloat::rmNearestTiesToEven);
    return constant->getValue().isNormal() && inverse.isNormal();
  }
  if (isa<Constant>(divisor)) return false;
  const Loop *loop = loops.getLoopFor(division.getParent());
  return (loop && loop->isLoopInvariant(divisor)) || comes_from_closure(*divisor) ||
         count_if(divisor->users(),
                  [&](const User *user) { return may_use_reciprocal(user, divisor); }) > 1;
}

/// Later passes hoist the reciprocals, and merge those that are equal.
void multiply_by_reciprocals(Function &function, const LoopInfo &loops) {
  SmallVector<BinaryOperator *> divisions = instructions_of<BinaryOperator>(function);
  erase_if(divisions, [&](const BinaryOperator *each) {
    return !may_use_reciprocal(each, each->getOperand(1)) || each->getType()->is16bitFPTy() ||
           !reciprocal_pays(*each, loops);
  });
  for (BinaryOperator *division : divisions) {
    IRBuilder<> build(division);
    build.setFastMathFlags(division->getFastMathFlags());
    Value *one = ConstantFP::get(division->getType(), 1);
    replace(*division, build.CreateFMul(division->getOperand(0),
                                        build.CreateFDiv(one, division->getOperand(1))));
  }
}

bool may_fuse(const Value *sum) {
  return (match(sum, m_FAdd(m_Value(), m_Value())) || match(sum, m_FSub(m_Value(), m_Value()))) &&
         flags_of(*sum).allowContract();
}

/// Builds the fused form of one sum or difference.
class fuser {
public:
  explicit fuser(BinaryOperator &sum) : m_build(&sum), m_sum(sum) {
    m_build.setFastMathFlags(sum.getFastMathFlags());
  }

  /// Null if neither operand holds a product. A product that nothing else needs is preferred.
  Value *run() {
    Value *left = m_sum.getOperand(0), *right = m_sum.getOperand(1);
    const bool subtracts = m_sum.getOpcode() == Instruction::FSub;
    for (const bool must_be_alone : {true, false}) {
      if (holds_product(left, must_be_alone))
        return add_into(left, false, subtracts ? m_build.CreateFNeg(right) : right);
      if (holds_product(right, must_be_alone)) return add_into(right, subtracts, left);
    }
    return nullptr;
  }

private:
  /// Whether `value` is a product, or a chain of fused sums that starts with a product and may be
  /// reordered.
  bool holds_product(const Value *value, bool must_be_alone) const {
    const auto *term = dyn_cast<Instruction>(value);
    if (!term || term->getParent() != m_sum.getParent() || !flags_of(*term).allowContract())
      return false;
    if (term->getOpcode() == Instruction::FMul)
      return term->hasOneUse() || (!must_be_alone && all_of(term->users(), is_sum) &&
                                   m_sum.getOperand(0) != m_sum.getOperand(1));
    return is_fused(term) && term->hasOneUse() && term->hasAllowReassoc() &&
           m_sum.hasAllowReassoc() && holds_product(term->getOperand(2), true);
  }

  static bool is_fused(const Value *value) {
    return match(value, m_Intrinsic<Intrinsic::fmuladd>()) ||
           match(value, m_Intrinsic<Intrinsic::fma>());
  }
  static bool is_sum(const Value *value) { return may_fuse(value) || is_fused(value); }

  Value *add_into(Value *value, bool negates, Value *addend) {
    auto &term = cast<Instruction>(*value);
    if (is_fused(&term)) addend = add_into(term.getOperand(2), negates, addend);
    Value *factor = negates ? m_build.CreateFNeg(term.getOperand(0)) : term.getOperand(0);
    return m_build.CreateIntrinsic(Intrinsic::fmuladd, {term.getType()},
                                   {factor, term.getOperand(1), addend});
  }

  IRBuilder<> m_build;
  BinaryOperator &m_sum;
};

void fuse_products(Function &function, function_ref<bool(const Instruction &)> is_wanted) {
  // Fusing deletes instructions, which a plain list would still hold.
  SmallVector<WeakVH> sums;
  for (Instruction &each : instructions(function))
    if (may_fuse(&each) && is_wanted(each)) sums.emplace_back(&each);
  for (Value *sum : sums)
    if (Value *fused = sum ? fuser(*cast<BinaryOperator>(sum)).run() : nullptr) {
      sum->replaceAllUsesWith(fused);
      RecursivelyDeleteTriviallyDeadInstructions(sum);
    }
}

void isolate_reciprocal_root(Instruction &division) {
  IRBuilder<> build(&division);
  build.setFastMathFlags(division.getFastMathFlags());
  Value *inverse =
      build.CreateFDiv(ConstantFP::get(division.getType(), 1), division.getOperand(1), "",
                       MDBuilder(build.getContext()).createFPMath(quick_root_ulps));
  Value *dividend = division.getOperand(0);
  replace(division, match(dividend, m_FPOne()) ? inverse : build.CreateFMul(dividend, inverse));
}

void settle_extreme(IntrinsicInst &call) {
  const bool is_maximum = call.getIntrinsicID() == Intrinsic::maxnum;
  if (!is_maximum && call.getIntrinsicID() != Intrinsic::minnum) return;
  Value *first = call.getArgOperand(0), *second = call.getArgOperand(1);
  if (isa<Constant>(second)) std::swap(first, second);
  IRBuilder<> build(&call);
  Value *beats =
      build.CreateFCmp(is_maximum ? CmpInst::FCMP_OGT : CmpInst::FCMP_OLT, second, first);
  Value *result = build.CreateSelect(beats, second, first);
  if (!call.hasNoNaNs())
    result = build.CreateSelect(build.CreateFCmpUNO(first, first), second, result);
  replace(call, result);
}

bool holds_any(const Function &kernel, function_ref<bool(const Instruction &)> is_wanted) {
  return any_of(kernel::with_subroutines(kernel),
                [&](const Function *each) { return any_of(instructions(each), is_wanted); });
}

} // namespace

bool updates_real_number(const Instruction &instruction) {
  return isa<AtomicRMWInst>(instruction) && instruction.getType()->isFPOrFPVectorTy();
}

bool is_inexact_call(const Instruction &instruction) {
  const auto *call = dyn_cast<CallInst>(&instruction);
  const Function *callee = call ? call->getCalledFunction() : nullptr;
  if (!callee || !(isa<FPMathOperator>(call) || kernel::is_math_function(*callee))) return false;
  StringRef name = callee->getName();
  if (name.consume_front("llvm.")) name = name.split('.').first;
  return !is_contained(exact_functions, name) &&
         !(name.consume_back("f") && is_contained(exact_functions, name));
}

bool can_be_sealed(const Instruction &instruction) {
  if (!is_inexact_call(instruction)) return false;
  const auto &call = cast<CallInst>(instruction);
  return !math_function_name(call).empty() && (is_math_intrinsic(call.getIntrinsicID()) ||
                                               kernel::is_math_function(*call.getCalledFunction()));
}

void settle_fast_math(Function &kernel) {
  if (!holds_any(kernel, has_flags) ||
      kernel::read_properties(kernel).kind == abi::kernel_kind::single_task ||
      holds_any(kernel, is_inexact_call) || holds_any(kernel, divides_by_quick_root))
    return;
  for (Function *each : kernel::with_subroutines(kernel)) {
    multiply_by_reciprocals(*each, LoopInfo(DominatorTree(*each)));
    fuse_products(*each, [](const Instruction &) { return true; });
  }
  kernel.addFnAttr(settled_attribute);
}

bool rounds_one_way(const Function &kernel, float_unit unit) {
  const bool is_settled = kernel.hasFnAttribute(settled_attribute);
  return !holds_any(kernel, [&](const Instruction &each) {
    if (unit == float_unit::cpu_sealed_vector && can_be_sealed(each)) return false;
    return is_inexact_call(each) || (!is_settled && has_flags(each)) ||
           (unit == float_unit::gpu && may_be_approximated(each)) ||
           (unit == float_unit::cpu_scalar && accumulates_in_any_order(each));
  });
}

void drop_fast_math(Function &kernel) {
  for (Function *each : kernel::with_subroutines(kernel))
    for (Instruction &instruction : instructions(each)) drop_flags(instruction);
}

void settle_fusion(Function &function) {
  fuse_products(function, [](const Instruction &) { return true; });
  for (Instruction &each : instructions(function))
    if (isa<FPMathOperator>(each)) each.setHasAllowContract(false);
}

void settle_item(Function &item, float_unit unit) {
  if (none_of(instructions(item), has_flags)) return;
  const LoopInfo loops{DominatorTree(item)};
  const bool is_vector = unit == float_unit::cpu_vector;
  const auto is_copied = [&](const Instruction &each) {
    return is_vector || !loops.getLoopFor(each.getParent());
  };
  for (BinaryOperator *each : instructions_of<BinaryOperator>(item))
    if (is_vector && divides_by_quick_root(*each)) isolate_reciprocal_root(*each);
  multiply_by_reciprocals(item, loops);
  fuse_products(item, is_copied);
  for (IntrinsicInst *call : instructions_of<IntrinsicInst>(item))
    if (is_copied(*call)) settle_extreme(*call);
  for (Instruction &instruction : instructions(item))
    if (is_copied(instruction)) drop_flags(instruction);
}

void settle_extremes(Function &function) {
  for (IntrinsicInst *call : instructions_of<IntrinsicInst>(function)) settle_extreme(*call);
}

} // namespace sheaf::targets
