// Only SPIR-V drivers have all the work-group sums and sub-group folds of their own.
#pragma once

#include "compiler/kernel/builtins.hpp"
#include "compiler/targets/common/rewriting.hpp"

namespace sheaf::targets {

/// Makes the kernel take its fallback path, and removes the calls that are then never reached.
inline void decline_group_sums(llvm::Function &function) {
  using enum kernel::builtin;
  for (const kernel::builtin question : {has_group_sums, has_word_folds})
    for (llvm::CallInst *call : kernel::calls_to(function, question))
      replace(*call, llvm::ConstantInt::getFalse(call->getType()));
  for (const kernel::builtin sum :
       {group_sum_u32, group_sum_u64, group_sum_f32, group_sum_f64, sub_group_fold_u32,
        sub_group_fold_u64, sub_group_fold_f32, sub_group_fold_f64})
    for (llvm::CallInst *call : kernel::calls_to(function, sum))
      replace(*call, llvm::PoisonValue::get(call->getType()));
}

} // namespace sheaf::targets
