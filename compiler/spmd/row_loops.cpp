// Rewrites the loops in which each lane walks along a row of its own. An address becomes the row's
// start plus an offset that all lanes share, and the loop is unrolled until one access of 16 bytes
// for each lane can take the place of several gathers.
//
// Before, where %first varies and %k does not:   After:
//   for (k = 0; k < n; ++k)                        row = &all[first];
//     sum += all[first + k];                       for (k = 0; k + 4 <= n; k += 4)
//                                                    sum = sum + row[k] + row[k + 1] + ...;
//
// Needs: canonical form, which it leaves too.
#include "compiler/kernel/loop_analyses.hpp"
#include "compiler/spmd/access_plan.hpp"
#include "compiler/spmd/steps.hpp"

#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/LoopUtils.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

using namespace llvm;

namespace sheaf::spmd {
namespace {

/// In a longer loop the gathers matter less than the copies would cost.
constexpr std::size_t longest_loop = 100;

/// Accesses that move together, a constant distance apart.
struct walk {
  const SCEV *start;
  std::uint64_t step;
  /// Each with its distance from the start.
  SmallVector<std::pair<Instruction *, std::int64_t>, 2> accesses;
};

/// Whether the walk covers its row, and its accesses' copies can pass all that lies between them.
bool can_move_blocks(const walk &row) {
  bool loads = false;
  SmallPtrSet<const Instruction *, 4> own;
  std::uint64_t covered = 0;
  for (const auto &[access, distance] : row.accesses) {
    const std::uint64_t bytes = access->getDataLayout().getTypeStoreSize(getLoadStoreType(access));
    if (bytes < 4) return false;
    covered += bytes;
    loads |= isa<LoadInst>(access);
    own.insert(access);
  }
  return covered >= row.step &&
         all_of(*row.accesses.front().first->getParent(), [&](const Instruction &other) {
           return own.contains(&other) ||
                  !(loads ? other.mayWriteToMemory() : other.mayReadOrWriteMemory());
         });
}

class row_rewriter {
public:
  row_rewriter(Function &item, const shape_analysis &shapes, const target &processor)
      : m_shapes(shapes), m_processor(processor), m_known(item),
        m_expander(m_known.evolution, "row") {}

  /// Returns whether any loop has changed.
  bool run(const region &area) {
    bool has_changed = false;
    for (const node &each : area.nodes)
      if (each.inner) has_changed |= run(*each.inner);
    if (!area.loop || area.divergent || area.loop->getNumBlocks() != 1) return has_changed;

    Loop &loop = *m_known.loops.getLoopFor(area.loop->getHeader());
    if (loop.getHeader()->size() > longest_loop ||
        !m_known.evolution.hasLoopInvariantBackedgeTakenCount(&loop))
      return false;
    const SmallVector<walk> walks = walks_in(loop);
    unsigned copies = 0;
    for (const walk &each : walks)
      if (can_move_blocks(each)) copies = std::max<unsigned>(copies, block_bytes / each.step);
    if (copies == 0) return false;
    for (const walk &each : walks) share_offset(each, loop);
    request_unrolling(loop, copies);
    return true;
  }

private:
  SmallVector<walk> walks_in(const Loop &loop) {
    SmallVector<walk> walks;
    for (const access_group &group : plan_accesses(*loop.getHeader(), m_shapes, m_processor))
      if (group.pattern == access_pattern::scattered)
        for (const access_group::member &member : group.members) add(walks, *member.access, loop);
    return walks;
  }

  void add(SmallVector<walk> &walks, Instruction &access, const Loop &loop) {
    const auto *address =
        dyn_cast<SCEVAddRecExpr>(m_known.evolution.getSCEV(getLoadStorePointerOperand(&access)));
    if (!address || address->getLoop() != &loop || !m_expander.isSafeToExpand(address->getStart()))
      return;
    const auto *known = dyn_cast<SCEVConstant>(address->getStepRecurrence(m_known.evolution));
    const std::uint64_t step = known ? known->getAPInt().getLimitedValue() : 0;
    if (step < 4 || block_bytes % step != 0) return;
    for (walk &each : walks)
      if (const auto distance =
              m_known.evolution.computeConstantDifference(address->getStart(), each.start);
          distance && each.step == step)
        return each.accesses.push_back({&access, distance->getSExtValue()});
    walks.push_back({address->getStart(), step, {{&access, 0}}});
  }

  void share_offset(const walk &row, Loop &loop) {
    BasicBlock *body = loop.getHeader(), *before = loop.getLoopPreheader();
    IRBuilder<> b(body, body->begin());
    PHINode *offset = b.CreatePHI(b.getInt64Ty(), 2);
    b.SetInsertPoint(body->getFirstNonPHIIt());
    // The freeze keeps later passes from folding the offset back into the row's index.
    Value *first = m_expander.expandCodeFor(row.start, b.getPtrTy(), before->getTerminator());
    Value *start = IRBuilder<>(before->getTerminator()).CreateFreeze(first);
    Value *now = b.CreatePtrAdd(start, offset);
    for (const auto &[access, distance] : row.accesses)
      access->setOperand(isa<StoreInst>(access), b.CreatePtrAdd(now, b.getInt64(distance)));
    offset->addIncoming(b.getInt64(0), before);
    offset->addIncoming(b.CreateNSWAdd(offset, b.getInt64(row.step)), body);
  }

  /// A pragma that is still here could not be obeyed, or was never meant for a CPU.
  static void request_unrolling(Loop &loop, unsigned copies) {
    LLVMContext &context = loop.getHeader()->getContext();
    loop.setLoopID(
        makePostTransformationMetadata(context, loop.getLoopID(), {"llvm.loop.unroll."}, {}));
    addStringMetadataToLoop(&loop, "llvm.loop.unroll.count", copies);
  }

  const shape_analysis &m_shapes;
  const target &m_processor;
  kernel::loop_analyses m_known;
  SCEVExpander m_expander;
};

/// The unroller leaves a copy's address as `start + (offset + constant)`. Accesses are joined only
/// if they have one base.
void separate_constants(Function &item) {
  using namespace PatternMatch;
  for (Instruction &each : make_early_inc_range(instructions(item))) {
    Value *start = nullptr, *offset = nullptr;
    ConstantInt *distance = nullptr;
    if (!match(&each, m_PtrAdd(m_Value(start), m_Add(m_Value(offset), m_ConstantInt(distance)))) ||
        !isa<FreezeInst>(start))
      continue;
    IRBuilder<> b(&each);
    each.replaceAllUsesWith(b.CreatePtrAdd(b.CreatePtrAdd(start, offset), distance));
    each.eraseFromParent();
  }
}

} // namespace

void unroll_row_loops(Function &item, const shape_analysis &shapes, const target &processor,
                      pass_runner &passes) {
  if (shapes.plan().loops().empty() ||
      !row_rewriter(item, shapes, processor).run(shapes.plan().body()))
    return;
  passes.run(item, "adce,requested-unroll,simplifycfg");
  separate_constants(item);
  passes.run(item, "early-cse,adce");
  prepare(item, passes);
}

} // namespace sheaf::spmd
