// Strides: lets the runtime give a local accessor's row length to the driver as a constant.
//
// CUDA declares `__shared__ float tile[16][16]`, so ptxas folds the row length into offsets and
// reads four neighbours at once. A local accessor's shape is only a field of the closure. But the
// driver compiles PTX at the first launch, when that field is known. This step marks each field
// that multiplies an index into local memory, in a form that is also correct if left alone:
//   mov.b32 %r2, %r1; // sheaf-stride 24 4
// The image's header then lists where each such source register stands. A function that returns
// the stride would need no list, but ptxas does not inline one.
//
// Needs: optimised code with address spaces inferred, since the mark hides the value from LLVM.
#include "compiler/targets/common/fast_math.hpp"
#include "compiler/targets/common/pipeline.hpp"
#include "compiler/targets/ptx/machine_code.hpp"
#include "compiler/targets/ptx/steps.hpp"

#include <sheaf/abi/ptx.hpp>
#include <sheaf/abi/variants.hpp>

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>

using namespace llvm;

namespace sheaf::targets::ptx {
namespace {

constexpr StringLiteral mark = "; // sheaf-stride ";

/// The instructions that compute addresses in local memory.
SetVector<Instruction *> address_arithmetic(Function &entry) {
  SetVector<Instruction *> found;
  for (GetElementPtrInst *address : instructions_of<GetElementPtrInst>(entry))
    if (address->getAddressSpace() == shared_space) found.insert(address);
  for (std::size_t next = 0; next < found.size(); ++next)
    for (Value *operand : found[next]->operands())
      if (isa<BinaryOperator, CastInst, PHINode>(operand)) found.insert(cast<Instruction>(operand));
  return found;
}

/// The load that `factor` is a conversion or a constant multiple of.
LoadInst *load_behind(Value *factor) {
  while (isa<TruncInst, ZExtInst, SExtInst>(factor) ||
         (isa<ShlOperator>(factor) && isa<Constant>(cast<User>(factor)->getOperand(1))))
    factor = cast<User>(factor)->getOperand(0);
  return dyn_cast<LoadInst>(factor);
}

/// ptxas may work out such an operation on constants more exactly than the card does.
bool is_approximate(const Instruction &instruction) {
  const auto *call = dyn_cast<CallInst>(&instruction);
  return (isa<FPMathOperator>(instruction) && instruction.getFastMathFlags().any()) ||
         (call && call->getCalledOperand()->getName().contains("approx"));
}

/// Whether integer arithmetic leads from `value` to a conversion to floating point.
bool becomes_real(const Value &value) {
  SmallSetVector<const Value *, 16> derived;
  derived.insert(&value);
  for (std::size_t next = 0; next < derived.size(); ++next)
    for (const User *user : derived[next]->users()) {
      if (isa<SIToFPInst, UIToFPInst>(user)) return true;
      if (user->getType()->isIntegerTy()) derived.insert(user);
    }
  return false;
}

bool mark_if_closure_field(LoadInst &load, const Argument &closure,
                           function_ref<bool(User *)> may_see_constant) {
  if (!load.getType()->isIntegerTy(32) && !load.getType()->isIntegerTy(64)) return false;
  APInt offset(64, 0);
  if (load.getPointerAddressSpace() != generic_space ||
      load.getPointerOperand()->stripAndAccumulateConstantOffsets(load.getDataLayout(), offset,
                                                                  true) != &closure)
    return false;

  const unsigned bits = load.getType()->getIntegerBitWidth();
  const std::string text = ("mov.b" + Twine(bits) + " $0, $1" + mark +
                            Twine(offset.getZExtValue()) + " " + Twine(bits / 8))
                               .str();
  auto *signature = FunctionType::get(load.getType(), {load.getType()}, false);
  CallInst *marked =
      IRBuilder<>(load.getNextNode())
          .CreateCall(InlineAsm::get(signature, text, bits == 32 ? "=r,r" : "=l,l", false),
                      {&load});
  marked->setDoesNotAccessMemory();
  load.replaceUsesWithIf(marked, [&](const Use &use) {
    return use.getUser() != marked && may_see_constant(use.getUser());
  });
  return true;
}

} // namespace

void mark_local_strides(Function &entry) {
  if (entry.getName() != abi::ptx_narrow_entry) return;
  SetVector<LoadInst *> factors;
  for (Instruction *step : address_arithmetic(entry))
    if (step->getOpcode() == Instruction::Mul)
      for (Value *factor : step->operands())
        if (LoadInst *load = load_behind(factor)) factors.insert(load);
  // Whether a launch gets its constants depends on the launches before it. The launch's results
  // must not.
  const bool is_exact = none_of(instructions(entry), is_approximate);
  bool has_strides = false;
  for (LoadInst *load : factors)
    has_strides |= mark_if_closure_field(*load, *entry.getArg(1), [&](User *user) {
      return is_exact || (user->getType()->isIntOrPtrTy() && !becomes_real(*user));
    });
  if (!has_strides) return;
  // ptxas fuses what it is allowed to, and would choose anew for each set of strides.
  settle_fusion(entry);
  // LLVM would give each row a pointer of its own, whose alignment ptxas may then miss.
  entry.addFnAttr(keeps_indices_attribute);
}

std::vector<stride> find_strides(StringRef text) {
  std::vector<stride> found;
  std::size_t end = 0;
  while (found.size() < abi::most_inputs && (end = text.find(mark, end + 1)) != text.npos) {
    const std::size_t start = text.rfind(' ', end) + 1;
    const auto [offset, bytes] = text.slice(end + mark.size(), text.find('\n', end)).split(' ');
    stride &next = found.emplace_back(0, 0, start, end - start);
    offset.getAsInteger(10, next.offset);
    bytes.getAsInteger(10, next.bytes);
  }
  return found;
}

} // namespace sheaf::targets::ptx
