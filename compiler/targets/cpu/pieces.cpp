// Cuts a very long function into pieces that it calls.
//
// The time of instruction selection, scheduling and register allocation grows faster than a
// function does, and so does that of several optimisations. With pieces of a bounded size, it is
// linear. This comes after widening, so no access loses its shape.
//
// A piece is a run of blocks, in reverse post-order, that control enters only at the first. So a
// loop that fits in a piece is never cut.
#include "compiler/kernel/subroutines.hpp"
#include "compiler/targets/common/rewriting.hpp"
#include "compiler/targets/cpu/steps.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/Instructions.h>
#include <llvm/Transforms/Utils/CodeExtractor.h>
#include <llvm/Transforms/Utils/UnifyFunctionExitNodes.h>

using namespace llvm;

namespace sheaf::targets::cpu {
namespace {

constexpr std::size_t longest_whole_function = 12'000;
constexpr std::size_t longest_piece = 3000, shortest_piece = 300, longest_block = 1000;
constexpr unsigned most_cases = 32;

/// Also gives variables and returns, which have to stay in the function, blocks of their own.
void split_long_blocks(Function &function) {
  BasicBlock &start = function.getEntryBlock();
  for (Instruction &each : make_early_inc_range(drop_begin(start)))
    if (isa<AllocaInst>(each)) each.moveBefore(start.begin());
  start.splitBasicBlock(start.getFirstNonPHIOrDbgOrAlloca());

  for (BasicBlock *block : to_vector(make_pointer_range(drop_begin(function)))) {
    SmallVector<Instruction *> cuts;
    std::size_t weight = 0;
    for (Instruction &each : make_range(block->getFirstNonPHIIt(), block->end())) {
      weight += kernel::weight_of(each);
      if (weight <= longest_block && !isa<ReturnInst>(each)) continue;
      cuts.push_back(&each);
      weight = 0;
    }
    // From the end, so that each instruction moves once.
    for (Instruction *cut : reverse(cuts)) block->splitBasicBlock(cut);
  }
}

/// The cases of a large switch, such as the one over barriers, are each too short to be a piece. So
/// runs of them get a switch of their own.
void split_large_switch(SwitchInst &whole) {
  SwitchInst *part = nullptr;
  for (const auto &each : whole.cases()) {
    BasicBlock *const target = each.getCaseSuccessor();
    if (!target->phis().empty()) continue;
    if (part && part->getNumCases() + 1 < most_cases) {
      part->addCase(each.getCaseValue(), target);
    } else {
      BasicBlock *const block = BasicBlock::Create(whole.getContext(), "", whole.getFunction());
      part = SwitchInst::Create(whole.getCondition(), target, most_cases, block);
    }
    each.setSuccessor(part->getParent());
  }
}

class piece_finder {
public:
  explicit piece_finder(Function &function) {
    for (BasicBlock *block : ReversePostOrderTraversal(&function)) {
      m_places[block] = m_blocks.size();
      m_blocks.push_back(block);
      std::size_t &weight = m_weights.emplace_back();
      for (const Instruction &each : *block) weight += kernel::weight_of(each);
    }
  }

  SmallVector<ArrayRef<BasicBlock *>> pieces() const {
    SmallVector<ArrayRef<BasicBlock *>> found;
    for (std::size_t first = 1; first < m_blocks.size();) {
      const std::size_t count = piece_from(first);
      if (count != 0) found.push_back(ArrayRef(m_blocks).slice(first, count));
      first += std::max<std::size_t>(count, 1);
    }
    return found;
  }

private:
  /// The number of blocks in the longest piece that starts here, or zero.
  std::size_t piece_from(std::size_t first) const {
    std::size_t count = 0, weight = 0, last_source = 0;
    for (std::size_t next = first; next < m_blocks.size(); ++next) {
      weight += m_weights[next];
      if (weight > longest_piece || isa<ReturnInst>(m_blocks[next]->getTerminator())) break;
      if (next != first)
        for (const BasicBlock *source : predecessors(m_blocks[next])) {
          // An unreachable block counts as the entry.
          if (m_places.lookup(source) < first) return count;
          last_source = std::max(last_source, m_places.lookup(source));
        }
      if (last_source <= next && weight >= shortest_piece) count = next + 1 - first;
    }
    return count;
  }

  std::vector<BasicBlock *> m_blocks;
  std::vector<std::size_t> m_weights;
  DenseMap<const BasicBlock *, std::size_t> m_places;
};

} // namespace

bool is_very_long(const Function &function) {
  return kernel::weight_of(function) > longest_whole_function;
}

void cut_into_pieces(Function &function) {
  // A piece ends before any return, and each barrier has left one.
  FunctionAnalysisManager unused;
  UnifyFunctionExitNodesPass().run(function, unused);
  split_long_blocks(function);
  for (SwitchInst *each : instructions_of<SwitchInst>(function))
    if (each->getNumCases() > 2 * most_cases) split_large_switch(*each);
  const piece_finder finder(function);
  const CodeExtractorAnalysisCache variables(function);
  for (const ArrayRef<BasicBlock *> blocks : finder.pieces())
    if (Function *piece = CodeExtractor(blocks).extractCodeRegion(variables))
      piece->addFnAttr(Attribute::NoInline);
}

} // namespace sheaf::targets::cpu
