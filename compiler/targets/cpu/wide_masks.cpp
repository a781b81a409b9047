// Keeps masks as 32-bit lanes between blocks, which is how AVX2 and NEON make and use them.
//
// Left as `<16 x i1>`, a mask is packed into bytes at the end of each block and unpacked in the
// next, which can cost a divergent loop as much as its own work.
//
// Before:                                After:
//   %m = phi <8 x i1> ...                  %m = phi <8 x i32> ...
//   %x = select <8 x i1> %m, ...           %set = icmp slt <8 x i32> %m, 0
//                                          %x = select <8 x i1> %set, ...
//
// Needs:  no unreachable blocks, and no InstCombine afterwards, which would undo this step.
// Leaves: the narrow masks behind as dead code.
#include "compiler/targets/cpu/steps.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;

namespace sheaf::targets::cpu {
namespace {

bool is_mask(const Value *value) {
  return value->getType()->isVectorTy() && value->getType()->isIntOrIntVectorTy(1);
}

Type *wide_type(const Value *mask) { return mask->getType()->getWithNewBitWidth(32); }

class mask_widener {
public:
  explicit mask_widener(unsigned lanes_per_register) : m_lanes_per_register(lanes_per_register) {}

  void run(Function &entry) {
    SmallVector<Instruction *> masks;
    for (BasicBlock *block : ReversePostOrderTraversal<Function *>(&entry))
      for (Instruction &instruction : *block)
        if (is_mask(&instruction)) masks.push_back(&instruction);

    IRBuilder<> at_start(&*entry.getEntryBlock().begin());
    for (Argument &given : entry.args())
      if (is_mask(&given)) m_wide[&given] = at_start.CreateSExt(&given, wide_type(&given));
    for (Instruction *mask : masks) m_wide[mask] = define(*mask);
    for (Instruction *mask : masks)
      if (auto *phi = dyn_cast<PHINode>(mask))
        for (const auto &[value, block] : zip(phi->incoming_values(), phi->blocks()))
          cast<PHINode>(m_wide[phi])->addIncoming(wide(value), block);
    for (Instruction *mask : masks)
      for (Use &use : make_early_inc_range(mask->uses())) redirect(use);
  }

private:
  Value *wide(Value *mask) {
    if (!isa<Constant>(mask)) return m_wide.at(mask);
    return IRBuilder<>(mask->getContext()).CreateSExt(mask, wide_type(mask));
  }

  /// Logic on masks is done wide. Any other source is extended where it stands.
  Value *define(Instruction &mask) {
    if (isa<PHINode>(mask)) return IRBuilder<>(&mask).CreatePHI(wide_type(&mask), 2);
    IRBuilder<> b(mask.getNextNode());
    if (mask.isBitwiseLogicOp())
      return b.CreateBinOp(cast<BinaryOperator>(mask).getOpcode(), wide(mask.getOperand(0)),
                           wide(mask.getOperand(1)));
    if (isa<FreezeInst>(mask)) return b.CreateFreeze(wide(mask.getOperand(0)));
    if (auto *select = dyn_cast<SelectInst>(&mask)) return define_select(b, *select);
    return b.CreateSExt(&mask, wide_type(&mask));
  }

  /// A select hides poison in the side that it does not take, and `and` does not: hence `freeze`.
  Value *define_select(IRBuilder<> &b, SelectInst &select) {
    Value *condition = select.getCondition();
    auto *type = cast<FixedVectorType>(wide_type(&select));
    Value *taken =
        is_mask(condition)
            ? wide(condition)
            : b.CreateVectorSplat(type->getNumElements(), b.CreateSExt(condition, b.getInt32Ty()));
    const auto side = [&](Value *mask) {
      return isa<Constant>(mask) ? wide(mask) : b.CreateFreeze(wide(mask));
    };
    Value *if_set = b.CreateAnd(taken, side(select.getTrueValue()));
    return b.CreateOr(if_set, b.CreateAnd(b.CreateNot(taken), side(select.getFalseValue())));
  }

  void redirect(Use &use) {
    auto *user = cast<Instruction>(use.getUser());
    auto *mask = cast<Instruction>(use.get());
    Value *source = m_wide[mask];
    // Within its block, a comparison is best used as it is: its operands may be 8 or 64 bits wide.
    const bool is_direct = isa<SExtInst>(source) && user->getParent() == mask->getParent();
    if (is_direct || isa<PHINode>(user)) return;
    IRBuilder<> b(user);
    if (isa<BitCastInst>(user) && fold_test(b, *user, source)) return;
    use.set(b.CreateIsNeg(source));
  }

  /// "Any lane" and "all lanes" need the bits of only one register.
  bool fold_test(IRBuilder<> &b, Instruction &bits, Value *mask) const {
    using namespace PatternMatch;
    auto *test = bits.hasOneUse() ? dyn_cast<ICmpInst>(bits.user_back()) : nullptr;
    if (!test || !test->isEquality() || !bits.getType()->isIntegerTy()) return false;
    const bool asks_all = match(test->getOperand(1), m_AllOnes());
    unsigned lanes = bits.getType()->getIntegerBitWidth();
    if ((!asks_all && !match(test->getOperand(1), m_Zero())) || !isPowerOf2_32(lanes)) return false;

    for (; lanes > m_lanes_per_register; lanes /= 2) {
      Value *low = b.CreateShuffleVector(mask, to_vector(seq<int>(0, lanes / 2)));
      Value *high = b.CreateShuffleVector(mask, to_vector(seq<int>(lanes / 2, lanes)));
      mask = asks_all ? b.CreateAnd(low, high) : b.CreateOr(low, high);
    }
    Type *narrow = b.getIntNTy(lanes);
    test->setOperand(0, b.CreateBitCast(b.CreateIsNeg(mask), narrow));
    test->setOperand(1, ConstantInt::getSigned(narrow, asks_all ? -1 : 0));
    return true;
  }

  unsigned m_lanes_per_register;
  DenseMap<const Value *, Value *> m_wide;
};

} // namespace

void widen_masks(Function &entry, const processor &cpu) {
  mask_widener(cpu.register_bits() / 32).run(entry);
}

} // namespace sheaf::targets::cpu
