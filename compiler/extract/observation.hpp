// Keeps the user's own functions as a debugger expects them, while extraction simplifies all round
// them.
//
// Before:                          After:
//   %x = alloca i32 ; variable x     %x = alloca i32
//                                    call void @sheaf.observe(ptr %x)
//                                    call void @sheaf.observe(ptr null) ; line 7
//   store i32 1, ptr %x ; line 7     store i32 1, ptr %x
//
// To LLVM, each call may read and write any variable. So variables stay in memory, and no statement
// is merged with another, moved or removed.
#pragma once

namespace llvm {
class Function;
class Module;
} // namespace llvm

namespace sheaf::extract {

/// For a function that has just been copied.
void keep_statements_and_variables(llvm::Function &function);

/// The same, but variables become values, and constants fold through them. Some kernels are valid
/// only after that.
void keep_statements(llvm::Function &function);

/// For the finished kernel. Leaves a call of `llvm.sideeffect` at the start of each statement.
void settle_observation(llvm::Module &kernel);

} // namespace sheaf::extract
