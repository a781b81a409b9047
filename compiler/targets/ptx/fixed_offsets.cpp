// Fixed offsets: takes the terms that are constant, or will be once a short loop is unrolled, out
// of an `int` index. Neighbouring accesses then share one address, each with an immediate offset.
//
// The optimiser reorders sums and forgets that they cannot overflow. After that, each index has to
// be summed and widened by itself.
//
// Before:
//   %index = sext (add nsw (add nsw %row, %i), %x) to i64
// After:
//   %index = add (add (sext %row), (sext %x)), (sext %i)
//
// Needs: no `reassociate` yet.
#include "compiler/kernel/loop_analyses.hpp"
#include "compiler/targets/ptx/steps.hpp"

#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace sheaf::targets::ptx {
namespace {

constexpr unsigned deepest_sum = 6, most_trips = 32;

bool is_index(const Value &value, unsigned depth = 0) {
  return depth < deepest_sum &&
         all_of(
             value.users(),
             [&](const User *user) {
               return isa<GetElementPtrInst>(user) ||
                      (match(user, m_Add(m_Value(), m_Value())) && is_index(*user, depth + 1));
             });
}

class index_splitter {
public:
  explicit index_splitter(Function &entry) : m_known(entry) {}

  void split(SExtInst &index) {
    terms all;
    add_terms(*index.getOperand(0), false, 0, all);
    if (all.fixed.empty() || all.others.empty()) return;
    IRBuilder<> build(&index);
    Value *sum = ConstantInt::get(index.getType(), 0);
    for (const auto &[value, is_negated] : concat<term>(all.others, all.fixed))
      sum = build.CreateBinOp(is_negated ? Instruction::Sub : Instruction::Add, sum,
                              build.CreateSExt(value, index.getType()));
    replace(index, sum);
  }

private:
  struct term {
    Value *value;
    bool is_negated;
  };
  struct terms {
    SmallVector<term, 4> fixed, others;
  };

  /// A sum without a fixed term stays whole: its other terms alone might overflow.
  void add_terms(Value &value, bool is_negated, unsigned depth, terms &all) {
    if (will_be_constant(value)) return all.fixed.push_back({&value, is_negated});
    Value *left = nullptr, *right = nullptr;
    const bool subtracts = match(&value, m_NSWSub(m_Value(left), m_Value(right)));
    if (depth < deepest_sum &&
        (subtracts || match(&value, m_NSWAdd(m_Value(left), m_Value(right))))) {
      const std::size_t fixed_before = all.fixed.size(), others_before = all.others.size();
      add_terms(*left, is_negated, depth + 1, all);
      add_terms(*right, is_negated != subtracts, depth + 1, all);
      if (all.fixed.size() != fixed_before) return;
      all.others.truncate(others_before);
    }
    all.others.push_back({&value, is_negated});
  }

  bool will_be_constant(Value &value) {
    return !SCEVExprContains(m_known.evolution.getSCEV(&value), [&](const SCEV *part) {
      const auto *const counter = dyn_cast<SCEVAddRecExpr>(part);
      const unsigned trips =
          counter ? m_known.evolution.getSmallConstantTripCount(counter->getLoop()) : 1;
      return isa<SCEVUnknown>(part) || trips == 0 || trips > most_trips;
    });
  }

  kernel::loop_analyses m_known;
};

} // namespace

void separate_fixed_offsets(Function &entry) {
  index_splitter splitter(entry);
  for (SExtInst *const index : instructions_of<SExtInst>(entry))
    if (index->getSrcTy()->isIntegerTy(32) && is_index(*index)) splitter.split(*index);
}

} // namespace sheaf::targets::ptx
