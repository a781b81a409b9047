// Puts `work_group_static` variables into local memory. They are known by their type, which is made
// of <sheaf/abi/group_static.hpp>, so every way of reaching one leads to the same memory.
//
// Before:
//   store i32 1, ptr @count
// After:
//   %count = call ptr @__sheaf_group_memory(i64 4, i64 4, i32 0)
//   store i32 1, ptr %count
#pragma once

namespace llvm {
class Function;
} // namespace llvm

namespace sheaf::extract {

/// Makes the automatic ones global, so that all calls of a function share them.
/// Needs: a fresh `copy` of `source`, which nothing has simplified or inlined.
void hoist_group_statics(llvm::Function &copy, const llvm::Function &source);

/// Needs: every call inlined. Leaves: sites that must be numbered before the next simplification.
void place_group_statics(llvm::Function &entry);

} // namespace sheaf::extract
