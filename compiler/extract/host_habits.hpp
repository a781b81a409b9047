// Undoes what clang's code generator does for the host alone, in a freshly copied function:
// unwinding edges, the checks of UndefinedBehaviorSanitizer, coverage counters, the floating-point
// environment and the question "am I on a device?".
//
// Before:
//   %d = call i1 @__sheaf_on_device()
//   br i1 %d, label %device, label %host
// device:
//   invoke void @f() to label %next unwind label %cleanup
// After:
//   call void @f()
#pragma once

#include <llvm/ADT/StringRef.h>

namespace llvm {
class Function;
} // namespace llvm

namespace sheaf::extract {

inline constexpr llvm::StringLiteral on_device_name = "__sheaf_on_device";

/// Marks a call through a virtual table, whose shape only unoptimised code shows.
inline constexpr llvm::StringLiteral virtual_attribute = "sheaf-virtual";

void drop_host_habits(llvm::Function &function);

} // namespace sheaf::extract
