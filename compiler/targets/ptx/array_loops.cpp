// Array loops: unrolls the loops that index a private array, so that it can live in registers.
//
// An array with one variable index lies in memory, and a loop over it runs ten times slower. LLVM
// does not count that in, and stops at a few hundred instructions. Where some index stays variable,
// the other accesses can still pass their values in registers, which is worth less code.
//
// Needs:  loops simplified, and the optimiser still to come.
// Leaves: `llvm.loop.unroll.full` on those loops.
#include "compiler/targets/ptx/steps.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

using namespace llvm;

namespace sheaf::targets::ptx {
namespace {

/// Of a thread's 255 registers, the arrays may take this many.
constexpr std::uint64_t most_registers = 160;
constexpr double most_added_instructions = 12000, most_added_if_in_memory = 4000;

using loop_set = SmallSetVector<Loop *, 8>;

class array_loops {
public:
  explicit array_loops(Function &entry)
      : m_dominators(entry), m_loops(m_dominators), m_names(entry.getParent()->getTargetTriple()),
        m_library(m_names), m_assumptions(entry),
        m_evolution(entry, m_library, m_assumptions, m_dominators, m_loops) {}

  void consider(AllocaInst &array) {
    const std::optional<TypeSize> bytes = array.getAllocationSize(array.getDataLayout());
    if (!bytes) return;
    const std::uint64_t registers = m_registers + divideCeil(bytes->getFixedValue(), 4);
    if (registers > most_registers) return;
    loop_set wanted = m_chosen;
    const uses found = add_loops_of(array, wanted);
    if (!found.is_indexed ||
        instructions_added_by(wanted) >
            (found.stays_in_memory ? most_added_if_in_memory : most_added_instructions))
      return;
    m_chosen = std::move(wanted);
    m_registers = registers;
  }

  void request() const {
    for (Loop *const loop : m_chosen) {
      if (hasUnrollTransformation(loop) != TM_Unspecified) continue;
      LLVMContext &context = loop->getHeader()->getContext();
      loop->setLoopID(makePostTransformationMetadata(
          context, loop->getLoopID(), {},
          MDNode::get(context, MDString::get(context, "llvm.loop.unroll.full"))));
    }
  }

private:
  struct uses {
    bool is_indexed = false, stays_in_memory = false;
  };

  uses add_loops_of(AllocaInst &array, loop_set &wanted) {
    uses found;
    SmallVector<Instruction *> addresses{&array};
    while (!addresses.empty()) {
      Instruction *const address = addresses.pop_back_val();
      for (User *const user : address->users())
        if (isa<GetElementPtrInst>(user))
          addresses.push_back(cast<Instruction>(user));
        else if (getLoadStorePointerOperand(user) != address &&
                 !isa<LifetimeIntrinsic, MemIntrinsic>(user))
          return {};

      SmallVector<Loop *> counted;
      const auto stays_variable = [&](const SCEV *part) {
        if (const auto *const unknown = dyn_cast<SCEVUnknown>(part))
          return unknown->getValue() != &array;
        const auto *const counter = dyn_cast<SCEVAddRecExpr>(part);
        if (!counter) return false;
        counted.push_back(const_cast<Loop *>(counter->getLoop()));
        return !has_known_trips(*counter->getLoop());
      };
      if (SCEVExprContains(m_evolution.getSCEV(address), stays_variable)) {
        found.stays_in_memory = true;
      } else if (!counted.empty()) {
        found.is_indexed = true;
        wanted.insert_range(counted);
      }
    }
    return found;
  }

  bool has_known_trips(const Loop &loop) {
    return hasUnrollTransformation(&loop) != TM_SuppressedByUser &&
           m_evolution.getSmallConstantTripCount(&loop) != 0;
  }

  double instructions_added_by(const loop_set &wanted) {
    double added = 0;
    for (const Loop *const loop : wanted) {
      double copies = m_evolution.getSmallConstantTripCount(loop) - 1;
      for (Loop *outer = loop->getParentLoop(); outer; outer = outer->getParentLoop())
        if (wanted.contains(outer)) copies *= m_evolution.getSmallConstantTripCount(outer);
      for (const BasicBlock *const block : loop->blocks())
        added += copies * static_cast<double>(block->size());
    }
    return added;
  }

  DominatorTree m_dominators;
  LoopInfo m_loops;
  TargetLibraryInfoImpl m_names;
  TargetLibraryInfo m_library;
  AssumptionCache m_assumptions;
  ScalarEvolution m_evolution;
  loop_set m_chosen;
  std::uint64_t m_registers = 0;
};

} // namespace

void unroll_array_loops(Function &entry) {
  const SmallVector<AllocaInst *> arrays = instructions_of<AllocaInst>(entry);
  if (arrays.empty()) return;
  array_loops plan(entry);
  for (AllocaInst *const array : arrays) plan.consider(*array);
  plan.request();
}

} // namespace sheaf::targets::ptx
