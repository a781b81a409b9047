#pragma once

#include "compiler/targets/cpu/processor.hpp"

#include <llvm/IR/IRBuilder.h>

namespace sheaf::targets::cpu {

/// Implements `spmd::target::permute`.
llvm::Value *permute(llvm::IRBuilderBase &b, llvm::Value *values, llvm::Value *lanes,
                     const processor &cpu);

} // namespace sheaf::targets::cpu
