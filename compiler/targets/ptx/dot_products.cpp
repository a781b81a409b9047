// Dot products: four products of the bytes of two words, in one sum, become `dp4a`.
//
//   %s = %c + sext(%a.byte0) * sext(%b.byte0) + ... + sext(%a.byte3) * sext(%b.byte3)
// becomes
//   %s = dp4a.s32.s32(%a, %b, %c)
//
// Code that was converted from CUDA spells the instruction out so, in its own copy of the helper.
// The bytes come by way of `vec` and of the host's calling convention, so each is traced back
// through shifts, masks and vectors. One of the words may be a constant.
//
// Needs: no InstCombine yet, to catch most: it moves a word's mask onto each of its bytes.
#include "compiler/targets/ptx/steps.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/Local.h>

#include <array>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace sheaf::targets::ptx {
namespace {

constexpr unsigned word_bytes = 4;

/// A byte of a value, or eight copies of that byte's top bit. Without a value, it is zero.
struct byte_source {
  Value *value = nullptr;
  unsigned index = 0;
  bool is_sign = false;

  bool operator==(const byte_source &) const = default;
};

/// Zero unless the type is made of whole bytes.
unsigned bytes_of(const Type *type) {
  return type->isIntOrIntVectorTy() && type->getScalarSizeInBits() % 8 == 0
             ? type->getPrimitiveSizeInBits() / 8
             : 0;
}

byte_source origin_of(byte_source byte, unsigned depth, SmallVectorImpl<byte_source> *path);

/// Where the byte was one instruction earlier, if that instruction only moved it.
std::optional<byte_source> step_back(byte_source byte, unsigned depth) {
  Value *value = byte.value, *from = nullptr, *other = nullptr;
  const unsigned index = byte.index;
  const auto at = [&](Value *source, unsigned place) {
    return byte_source{source, place, byte.is_sign};
  };
  const auto extended = [&](unsigned place, bool by_sign) {
    const unsigned size = bytes_of(from->getType());
    if (place < size) return at(from, place);
    return by_sign ? byte_source{from, size - 1, true} : byte_source{};
  };
  std::uint64_t number = 0;
  if (match(value, m_BitCast(m_Value(from))) && bytes_of(from->getType())) return at(from, index);
  if (match(value, m_InsertElt(m_Value(from), m_Value(other), m_ConstantInt(number)))) {
    const unsigned size = bytes_of(other->getType());
    return index / size == number ? at(other, index % size) : at(from, index);
  }
  if (!value->getType()->isIntegerTy()) return std::nullopt;

  const auto is_zero_in = [&](const APInt &bits) {
    return bits.extractBitsAsZExtValue(8, 8 * index) == 0;
  };
  const APInt *bits = nullptr;
  if (match(value, m_APInt(bits)) && is_zero_in(*bits)) return byte_source{};
  if (match(value, m_ExtractElt(m_Value(from), m_ConstantInt(number))))
    return at(from, number * bytes_of(value->getType()) + index);
  if (match(value, m_CombineOr(m_Trunc(m_Value(from)), m_ZExtOrSExt(m_Value(from)))) &&
      bytes_of(from->getType()))
    return extended(index, isa<SExtInst>(value));
  if (match(value, m_Shr(m_Value(from), m_ConstantInt(number))) && number % 8 == 0)
    return extended(index + number / 8, isa<AShrOperator>(value));
  if (match(value, m_Shl(m_Value(from), m_ConstantInt(number))) && number % 8 == 0)
    return index < number / 8 ? byte_source{} : at(from, index - number / 8);
  if (match(value, m_c_And(m_Value(from), m_APInt(bits)))) {
    if (is_zero_in(*bits)) return byte_source{};
    if (is_zero_in(~*bits)) return at(from, index);
  }
  if (match(value, m_Or(m_Value(from), m_Value(other)))) {
    if (!origin_of({other, index}, depth / 2, nullptr).value) return at(from, index);
    if (!origin_of({from, index}, depth / 2, nullptr).value) return at(other, index);
  }
  return std::nullopt;
}

/// Goes back `depth` instructions at most. `path` gets the words that hold the byte on the way.
byte_source origin_of(byte_source byte, unsigned depth, SmallVectorImpl<byte_source> *path) {
  for (; byte.value && depth != 0; --depth) {
    if (path && !byte.is_sign && byte.value->getType()->isIntegerTy(32)) path->push_back(byte);
    const std::optional<byte_source> earlier = step_back(byte, depth);
    if (!earlier) break;
    byte = *earlier;
  }
  return byte;
}

/// A 32-bit value that is one byte, extended.
struct factor {
  /// Empty if the value is no such thing.
  SmallVector<byte_source> words;
  bool is_signed = false;

  explicit factor(Value *value) {
    constexpr unsigned depth = 48;
    const byte_source second = origin_of({value, 1}, depth, nullptr);
    if (second.value && !second.is_sign) return;
    for (unsigned index = 2; index < word_bytes; ++index)
      if (origin_of({value, index}, depth, nullptr) != second) return;
    const byte_source low = origin_of({value, 0}, depth, &words);
    is_signed = second.is_sign;
    if (is_signed && second != byte_source{low.value, low.index, true}) words.clear();
  }
};

bool is_part_of_a_sum(Value &value) {
  auto *addition = dyn_cast<BinaryOperator>(&value);
  if (!addition || addition->getOpcode() != Instruction::Add || !addition->hasOneUse())
    return false;
  const Instruction *user = addition->user_back();
  return user->getOpcode() == Instruction::Add && user->getParent() == addition->getParent();
}

/// A tree of additions whose parts have no other use.
class sum {
public:
  explicit sum(BinaryOperator &root) : m_root(root) { add_terms(root); }

  void select() {
    if (m_terms.size() < word_bytes) return;
    for (unsigned term = 0; term < m_terms.size(); ++term) classify(term);
    SmallVector<std::pair<operands, term_set>> chosen;
    for (const auto &[words, terms] : m_candidates)
      if (all_of(terms, [&](const auto &term) { return term && m_terms[term->index]; })) {
        chosen.emplace_back(words, terms);
        for (const auto &term : terms)
          if (term) m_terms[term->index] = nullptr;
      }
    if (chosen.empty()) return;

    IRBuilder<> build(&m_root);
    Value *total = nullptr;
    for (Value *term : m_terms)
      if (term) total = total ? build.CreateAdd(total, term) : term;
    for (const auto &[words, terms] : chosen)
      total = dot_product(build, words, terms, total ? total : build.getInt32(0));
    m_root.replaceAllUsesWith(total);
    RecursivelyDeleteTriviallyDeadInstructions(&m_root);
  }

private:
  /// Two words, and whether the bytes of each are signed. A constant second word is null.
  using operands = std::tuple<Value *, Value *, unsigned, unsigned>;
  struct product {
    unsigned index;
    std::int8_t constant;
  };
  /// The term that supplies each byte.
  using term_set = std::array<std::optional<product>, word_bytes>;

  void add_terms(BinaryOperator &root) {
    for (SmallVector<Value *> pending{&root}; !pending.empty();) {
      Value *term = pending.pop_back_val();
      if (term == &root || is_part_of_a_sum(*term))
        pending.append({cast<User>(term)->getOperand(1), cast<User>(term)->getOperand(0)});
      else
        m_terms.push_back(term);
    }
  }

  void classify(unsigned term) {
    Value *left = m_terms[term], *right = ConstantInt::get(left->getType(), 1);
    if (Value *a, *b; match(m_terms[term], m_Mul(m_Value(a), m_Value(b))))
      std::tie(left, right) = isa<Constant>(a) ? std::pair(b, a) : std::pair(a, b);
    const factor first(left);
    if (first.words.empty()) return;
    if (const auto *constant = dyn_cast<ConstantInt>(right)) {
      if (!isInt<8>(constant->getSExtValue())) return;
      for (const byte_source &byte : first.words)
        note({byte.value, nullptr, first.is_signed, true}, byte.index,
             {term, static_cast<std::int8_t>(constant->getSExtValue())});
      return;
    }
    const factor second(right);
    for (const byte_source &a : first.words)
      for (const byte_source &b : second.words)
        if (a.index == b.index) {
          note({a.value, b.value, first.is_signed, second.is_signed}, a.index, {term, 0});
          note({b.value, a.value, second.is_signed, first.is_signed}, a.index, {term, 0});
        }
  }

  void note(const operands &words, unsigned byte, product term) {
    term_set &terms = m_candidates[words];
    if (none_of(terms, [&](const auto &each) { return each && each->index == term.index; }))
      terms[byte] = term;
  }

  static Value *dot_product(IRBuilder<> &build, const operands &words, const term_set &terms,
                            Value *addend) {
    constexpr Intrinsic::ID forms[2][2] = {{Intrinsic::nvvm_idp4a_u_u, Intrinsic::nvvm_idp4a_u_s},
                                           {Intrinsic::nvvm_idp4a_s_u, Intrinsic::nvvm_idp4a_s_s}};
    const auto &[a, b, a_is_signed, b_is_signed] = words;
    std::uint32_t constant = 0;
    for (const auto &term : reverse(terms))
      if (term) constant = constant << 8 | static_cast<std::uint8_t>(term->constant);
    return build.CreateIntrinsic(forms[a_is_signed][b_is_signed],
                                 {a, b ? b : build.getInt32(constant), addend});
  }

  BinaryOperator &m_root;
  /// Null once a dot product has taken it.
  SmallVector<Value *> m_terms;
  MapVector<operands, term_set> m_candidates;
};

} // namespace

void select_dot_products(Function &kernel) {
  // One sum may be a dead term of another, and go with it.
  SmallVector<WeakVH> roots;
  for (BinaryOperator *each : instructions_of<BinaryOperator>(kernel))
    if (each->getOpcode() == Instruction::Add && each->getType()->isIntegerTy(32) &&
        !is_part_of_a_sum(*each))
      roots.emplace_back(each);
  for (Value *root : roots)
    if (root) sum(*cast<BinaryOperator>(root)).select();
}

} // namespace sheaf::targets::ptx
