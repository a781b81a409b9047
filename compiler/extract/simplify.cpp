#include "compiler/extract/simplify.hpp"

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/PassInstrumentation.h>
#include <llvm/Transforms/Scalar/EarlyCSE.h>
#include <llvm/Transforms/Scalar/InstSimplifyPass.h>
#include <llvm/Transforms/Scalar/LowerExpectIntrinsic.h>
#include <llvm/Transforms/Scalar/SROA.h>
#include <llvm/Transforms/Scalar/SimplifyCFG.h>

using namespace llvm;

namespace sheaf::extract {
namespace {

/// A small class is returned as an aggregate. If its first member is a constant and its second is
/// not, InstSimplify does not find the first member again.
struct forward_members : PassInfoMixin<forward_members> {
  static PreservedAnalyses run(Function &function, FunctionAnalysisManager &) {
    for (Instruction &instruction : make_early_inc_range(instructions(function))) {
      auto *read = dyn_cast<ExtractValueInst>(&instruction);
      if (!read) continue;
      if (Value *member = FindInsertedValue(read->getAggregateOperand(), read->getIndices())) {
        read->replaceAllUsesWith(member);
        read->eraseFromParent();
      }
    }
    return PreservedAnalyses::allInSet<CFGAnalyses>();
  }
};

/// A pointer to a member function holds the function's address as an integer.
struct fold_callees : PassInfoMixin<fold_callees> {
  static PreservedAnalyses run(Function &function, FunctionAnalysisManager &) {
    for (Instruction &instruction : instructions(function))
      if (auto *call = dyn_cast<CallInst>(&instruction))
        if (const auto *callee = dyn_cast<ConstantExpr>(call->getCalledOperand()))
          call->setCalledOperand(ConstantFoldConstant(callee, function.getDataLayout()));
    return PreservedAnalyses::allInSet<CFGAnalyses>();
  }
};

} // namespace

simplifier::simplifier() {
  analyses.registerPass([] { return AssumptionAnalysis(); });
  analyses.registerPass([] { return DominatorTreeAnalysis(); });
  analyses.registerPass([] { return PassInstrumentationAnalysis(); });
  analyses.registerPass([] { return TargetIRAnalysis(); });
  analyses.registerPass([] { return TargetLibraryAnalysis(); });

  passes.addPass(LowerExpectIntrinsicPass());
  passes.addPass(SROAPass(SROAOptions::ModifyCFG));
  passes.addPass(forward_members());
  passes.addPass(EarlyCSEPass());
  passes.addPass(InstSimplifyPass());
  passes.addPass(SimplifyCFGPass());
  passes.addPass(fold_callees());
}

void simplifier::run(Function &function) {
  passes.run(function, analyses);
  // Callers change functions without telling the analyses.
  analyses.clear();
}

} // namespace sheaf::extract
