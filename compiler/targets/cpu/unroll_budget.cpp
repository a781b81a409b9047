// Drops the unroll pragmas that would make a kernel too large, the costliest first.
//
// Such pragmas are written for a GPU, where they keep arrays in registers. On the CPU each
// work-item's values are spilled anyway, every access is repeated for each lane, and the code
// generator's time grows faster than the code: one kernel of a megabyte takes a minute.
//
// Needs: loops in a form whose trip counts can be computed.
#include "compiler/kernel/loop_analyses.hpp"
#include "compiler/targets/cpu/steps.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

using namespace llvm;

namespace sheaf::targets::cpu {
namespace {

constexpr double budget = 6000;
constexpr double access_weight = 12;

/// Unrolling turns an access to a private array or a constant table into a value.
double weight_of(const Instruction &instruction) {
  const Value *const address = getLoadStorePointerOperand(&instruction);
  return address && !isa<AllocaInst, GlobalVariable>(getUnderlyingObject(address)) ? access_weight
                                                                                   : 1;
}

class unroll_plan {
public:
  explicit unroll_plan(Function &item) : m_item(item), m_known(item) {
    for (Loop *loop : m_known.loops.getLoopsInPreorder()) {
      if (hasUnrollTransformation(loop) != TM_ForcedByUser) continue;
      const unsigned copies = getOptionalIntLoopAttribute(loop, "llvm.loop.unroll.count")
                                  .value_or(m_known.evolution.getSmallConstantMaxTripCount(loop));
      // LLVM ignores a pragma on a loop whose bound is only that of its counter's type.
      if (copies > 1 && copies <= budget) m_copies[loop] = copies;
    }
  }

  /// Returns false once the kernel fits.
  bool drop_costliest() {
    double total = 0;
    DenseMap<const Loop *, double> unrolled;
    for (const BasicBlock &block : m_item) {
      double weight = 0;
      for (const Instruction &each : block) weight += weight_of(each);
      for (Loop *loop = m_known.loops.getLoopFor(&block); loop; loop = loop->getParentLoop())
        if (const unsigned copies = m_copies.lookup(loop)) unrolled[loop] += weight *= copies;
      total += weight;
    }
    if (total <= budget || m_copies.empty()) return false;

    Loop *const costliest = max_element(m_copies, [&](const auto &a, const auto &b) {
                              return unrolled[a.first] < unrolled[b.first];
                            })->first;
    // Small loops are not what makes a kernel large.
    if (unrolled[costliest] < budget / 16) return false;
    costliest->setLoopAlreadyUnrolled();
    m_copies.erase(costliest);
    return true;
  }

private:
  Function &m_item;
  kernel::loop_analyses m_known;
  MapVector<Loop *, unsigned> m_copies;
};

} // namespace

void limit_unrolling(Function &item) {
  unroll_plan plan(item);
  while (plan.drop_costliest()) {
  }
}

} // namespace sheaf::targets::cpu
