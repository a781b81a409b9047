#pragma once

#include <llvm/IR/Instructions.h>
#include <llvm/Transforms/Utils/ValueMapper.h>

namespace sheaf::targets::ptx {

/// Writes out trips of a loop that is one block.
class trip_copier {
public:
  explicit trip_copier(llvm::BasicBlock &body) : m_body(body) {}

  /// What stands for `value` in the latest trip.
  llvm::Value *latest(llvm::Value *value) const {
    llvm::Value *const copy = m_latest.lookup(value);
    return copy ? copy : value;
  }
  /// What the body's phis have in the trip after the latest.
  llvm::SmallVector<llvm::Value *> next_values() const {
    llvm::SmallVector<llvm::Value *> values;
    for (const llvm::PHINode &phi : m_body.phis())
      values.push_back(latest(phi.getIncomingValueForBlock(&m_body)));
    return values;
  }

  /// Appends `count` trips without their branches. In the first, the body's phis have `values`.
  void add_trips(llvm::BasicBlock &block, llvm::SmallVector<llvm::Value *> values, unsigned count) {
    for (; count > 0; --count, values = next_values()) {
      for (const auto [phi, value] : llvm::zip_equal(m_body.phis(), values)) m_latest[&phi] = value;
      for (llvm::Instruction &each :
           llvm::make_range(m_body.getFirstNonPHIIt(), m_body.getTerminator()->getIterator()))
        add_copy(block, each);
    }
  }
  llvm::Instruction *add_copy(llvm::BasicBlock &block, const llvm::Instruction &original) {
    llvm::Instruction *const copy = original.clone();
    copy->insertInto(&block, block.end());
    llvm::RemapInstruction(copy, m_latest,
                           llvm::RF_IgnoreMissingLocals | llvm::RF_NoModuleLevelChanges);
    m_latest[&original] = copy;
    return copy;
  }

private:
  llvm::BasicBlock &m_body;
  llvm::ValueToValueMapTy m_latest;
};

} // namespace sheaf::targets::ptx
