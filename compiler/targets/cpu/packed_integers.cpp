// Takes apart the integers that hold small structures.
//
// The host's calling convention passes a small structure, such as an `int4`, in 64-bit integers. If
// a loop carries those, each trip unpacks and packs them, and wide lanes take twice the registers.
//
// Before:                                      After:
//   %both = phi [%start], [%x | %y << 32]        %low = phi [trunc %start], [%x]
//   %low = trunc %both                           %high = phi [trunc (%start >> 32)], [%y]
//   %high = trunc (%both >> 32)
//
// Needs: SROA's code as it is, since the combiner would move the arithmetic to 64 bits.
#include "compiler/targets/common/rewriting.hpp"
#include "compiler/targets/cpu/steps.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace sheaf::targets::cpu {
namespace {

/// Bounds the search for each part.
constexpr unsigned most_steps = 48;

/// The width of the parts that `value` is put together from, or zero.
unsigned packed_width(Value *value, bool looks_through_select = true) {
  if (auto *const choice = dyn_cast<SelectInst>(value); choice && looks_through_select)
    return std::max(packed_width(choice->getTrueValue(), false),
                    packed_width(choice->getFalseValue(), false));
  Value *part = nullptr;
  const APInt *shift = nullptr;
  if (!match(value, m_c_Or(m_Value(), m_Shl(m_ZExt(m_Value(part)), m_APInt(shift))))) return 0;
  const unsigned width = part->getType()->getIntegerBitWidth();
  const unsigned whole = value->getType()->getIntegerBitWidth();
  return width % 8 == 0 && whole % width == 0 && shift->urem(width) == 0 ? width : 0;
}

/// Finds what was packed into the bits that a truncation keeps.
class part_finder {
public:
  explicit part_finder(TruncInst &part) : m_build(&part), m_width(width_of(part)) {}

  /// Null if the bits from `first` on are not simply another value's.
  Value *find(Value *whole, std::uint64_t first) {
    if (first == 0 && width_of(*whole) == m_width) return whole;
    if (first + m_width > width_of(*whole) || ++m_steps > most_steps) return nullptr;
    Value *inner = nullptr, *other = nullptr;
    std::uint64_t shift = 0;
    const APInt *mask = nullptr;
    if (isa<Constant>(whole)) return cut(whole, first);
    if (match(whole, m_ZExt(m_Value(inner))))
      return first >= width_of(*inner) ? zero() : find(inner, first);
    if (match(whole, m_Shl(m_Value(inner), m_ConstantInt(shift))))
      return first + m_width <= shift ? zero()
             : first >= shift         ? find(inner, first - shift)
                                      : nullptr;
    if (match(whole, m_LShr(m_Value(inner), m_ConstantInt(shift))) && shift < width_of(*whole))
      return find(inner, first + shift);
    if (match(whole, m_And(m_Value(inner), m_APInt(mask)))) {
      const APInt kept = mask->extractBits(m_width, first);
      return kept.isZero() ? zero() : kept.isAllOnes() ? find_or_cut(inner, first) : nullptr;
    }
    if (match(whole, m_Or(m_Value(inner), m_Value(other)))) {
      Value *const left = find(inner, first), *const right = find(other, first);
      return left == zero() ? right : right == zero() ? left : nullptr;
    }
    if (auto *const choice = dyn_cast<SelectInst>(whole); choice && packed_width(choice) != 0) {
      Value *const if_true = find_or_cut(choice->getTrueValue(), first);
      return m_build.CreateSelect(choice->getCondition(), if_true,
                                  find_or_cut(choice->getFalseValue(), first));
    }
    return nullptr;
  }

private:
  static unsigned width_of(const Value &number) { return number.getType()->getIntegerBitWidth(); }
  Value *zero() { return m_build.getIntN(m_width, 0); }
  Value *cut(Value *whole, std::uint64_t first) {
    return m_build.CreateTrunc(m_build.CreateLShr(whole, first), zero()->getType());
  }
  Value *find_or_cut(Value *whole, std::uint64_t first) {
    Value *const found = find(whole, first);
    return found ? found : cut(whole, first);
  }

  IRBuilder<> m_build;
  const unsigned m_width;
  unsigned m_steps = 0;
};

bool only_unpacks(const User *user) {
  return isa<TruncInst, PHINode, SelectInst, StoreInst>(user) ||
         match(user,
               m_CombineOr(m_LShr(m_Value(), m_ConstantInt()), m_And(m_Value(), m_ConstantInt())));
}

/// Returns the parts, packed again.
Value *split(PHINode &phi, unsigned width) {
  IRBuilder<> at_phi(&phi), behind(phi.getParent(), phi.getParent()->getFirstInsertionPt());
  Type *const part_type = at_phi.getIntNTy(width);
  Value *packed = nullptr;
  for (unsigned shift = 0; shift < phi.getType()->getIntegerBitWidth(); shift += width) {
    PHINode *const part = at_phi.CreatePHI(part_type, phi.getNumIncomingValues());
    for (const auto [value, from] : zip(phi.incoming_values(), phi.blocks())) {
      IRBuilder<> at_end(from->getTerminator());
      const int earlier = part->getBasicBlockIndex(from);
      part->addIncoming(earlier >= 0
                            ? part->getIncomingValue(earlier)
                            : at_end.CreateTrunc(at_end.CreateLShr(value, shift), part_type),
                        from);
    }
    Value *const wide = behind.CreateZExt(part, phi.getType());
    packed = packed ? behind.CreateOr(packed, behind.CreateShl(wide, shift)) : wide;
  }
  replace(phi, packed);
  return packed;
}

} // namespace

void unpack_integers(Function &item) {
  SetVector<PHINode *> waiting(from_range, instructions_of<PHINode>(item));
  while (!waiting.empty()) {
    PHINode &phi = *waiting.pop_back_val();
    if (!phi.getType()->isIntegerTy() || !all_of(phi.users(), only_unpacks)) continue;
    unsigned width = 0;
    for (Value *const value : phi.incoming_values()) width = std::max(width, packed_width(value));
    if (width == 0) continue;
    for (User *const user : split(phi, width)->users())
      if (auto *const later = dyn_cast<PHINode>(user)) waiting.insert(later);
  }
  for (TruncInst *const part : instructions_of<TruncInst>(item))
    if (part->getType()->isIntegerTy() && part->getType()->getIntegerBitWidth() % 8 == 0)
      if (Value *const found = part_finder(*part).find(part->getOperand(0), 0);
          found && found != part)
        replace(*part, found);
}

} // namespace sheaf::targets::cpu
