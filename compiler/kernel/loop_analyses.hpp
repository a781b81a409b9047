#pragma once

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Module.h>

namespace sheaf::kernel {

/// Scalar evolution and all that it rests on, for a step that has no analysis manager.
struct loop_analyses {
  explicit loop_analyses(llvm::Function &code)
      : names(code.getParent()->getTargetTriple()), library(names), assumptions(code),
        dominators(code), loops(dominators),
        evolution(code, library, assumptions, dominators, loops) {}
  loop_analyses(const loop_analyses &) = delete;
  loop_analyses &operator=(const loop_analyses &) = delete;

  llvm::TargetLibraryInfoImpl names;
  llvm::TargetLibraryInfo library;
  llvm::AssumptionCache assumptions;
  llvm::DominatorTree dominators;
  llvm::LoopInfo loops;
  llvm::ScalarEvolution evolution;
};

} // namespace sheaf::kernel
