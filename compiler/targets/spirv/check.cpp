// The last step before the back end, which ends the process when it meets something that it does
// not know. Whatever the steps have left that is not known to be safe is reported instead.
#include "compiler/kernel/subroutines.hpp"
#include "compiler/targets/spirv/instructions.hpp"
#include "compiler/targets/spirv/steps.hpp"

using namespace llvm;

namespace sheaf::targets::spirv {
namespace {

constexpr Intrinsic::ID selectable[] = {
    Intrinsic::abs,      Intrinsic::smax,     Intrinsic::smin,      Intrinsic::umax,
    Intrinsic::umin,     Intrinsic::sadd_sat, Intrinsic::ssub_sat,  Intrinsic::uadd_sat,
    Intrinsic::usub_sat, Intrinsic::ctlz,     Intrinsic::cttz,      Intrinsic::ctpop,
    Intrinsic::ceil,     Intrinsic::copysign, Intrinsic::fabs,      Intrinsic::floor,
    Intrinsic::fma,      Intrinsic::maxnum,   Intrinsic::minnum,    Intrinsic::nearbyint,
    Intrinsic::rint,     Intrinsic::round,    Intrinsic::roundeven, Intrinsic::sqrt,
    Intrinsic::trunc};

bool has_legal_type(const Value *value) {
  const Type *type = value->getType();
  return is_legal_scalar(type) || type->isVoidTy() || type->isLabelTy();
}

bool is_legal(const Instruction &instruction) {
  if (!has_legal_type(&instruction) || !all_of(instruction.operand_values(), has_legal_type))
    return false;
  if (const auto *call = dyn_cast<CallInst>(&instruction))
    return is_contained(selectable, call->getIntrinsicID()) ||
           kernel::subroutine_called_by(*call) ||
           call->getCalledOperand()->getName().contains("__spirv_");
  return !isa<IndirectBrInst, VAArgInst, PtrToAddrInst>(instruction);
}

} // namespace

void check_legality(Function &entry) {
  for (Instruction &instruction : instructions(entry)) {
    // Such metadata would become extensions, or mean nothing to a driver.
    instruction.dropUnknownNonDebugMetadata();
    if (!is_legal(instruction)) return refuse(instruction);
  }
}

} // namespace sheaf::targets::spirv
