// SPIR-V's instructions, which LLVM's back end takes as calls to functions with special names.
#pragma once

#include "compiler/targets/common/flow_builder.hpp"

#include <llvm/IR/IRBuilder.h>

namespace sheaf::targets::spirv {

enum class scope : unsigned { all_devices, device, work_group, sub_group };

/// Bits of a memory semantics operand.
inline constexpr unsigned orders_local_memory = 0x100, orders_global_memory = 0x200;

/// Emits `Op<name>`. Pointer arguments are taken to point to `pointee`.
llvm::CallInst *instruction(llvm::IRBuilder<> &build, const llvm::Twine &name, llvm::Type *result,
                            llvm::ArrayRef<llvm::Value *> arguments, llvm::Type *pointee = nullptr);

/// A function of the OpenCL.std set.
llvm::CallInst *opencl_function(llvm::IRBuilder<> &build, const llvm::Twine &name,
                                llvm::Type *result, llvm::ArrayRef<llvm::Value *> arguments,
                                llvm::Type *pointee = nullptr);

/// Reads a built-in variable, or one of its axes, which is known to lie in [least, limit).
llvm::Value *built_in(llvm::IRBuilder<> &build, llvm::StringRef name, llvm::Type *type,
                      llvm::ArrayRef<llvm::Value *> axis, std::uint64_t least, std::uint64_t limit);

llvm::Value *scope_operand(llvm::IRBuilder<> &build, scope reach);
/// Orders local and global memory alike, as SYCL does.
llvm::Value *semantics_operand(llvm::IRBuilder<> &build, llvm::AtomicOrdering order);

/// Calls `failure_flag` or `exchange_records`.
llvm::Value *ask_entry(llvm::IRBuilder<> &build, llvm::StringRef question);

/// Puts the code that `body` builds, which may branch, in the place of `old`.
void replace_with_flow(llvm::Instruction &old,
                       llvm::function_ref<llvm::Value *(flow_builder &)> body);

/// Replaces an instruction that gives a pair, and whose every use is an `extractvalue`.
void replace_results(llvm::Instruction &old, llvm::ArrayRef<llvm::Value *> results);

/// Puts the variables first in the entry block, and returns the instruction after them.
llvm::Instruction &gather_variables(llvm::Function &function);

bool is_legal_scalar(const llvm::Type *type);

/// Reports that SPIR-V has no form of `what`.
void refuse(const llvm::Instruction &what);

} // namespace sheaf::targets::spirv
