// Answers a kernel that asks about its groups, though it was not launched over an nd_range.
//
// Libraries call `get_nd_item` or `get_sub_group` in any kernel, for a lock or a ticket. The groups
// are then the implementation's choice. Here each work-item is a work-group and a sub-group by
// itself, which holds on every device whatever shape the launch is given.
//
// Before:                                         After:
//   %id = call i64 @__sheaf_group_id(i32 0)         %id = global id - global offset
//   %n = call i64 @__sheaf_local_size(i32 0)        %n = 1
//
// Leaves: local memory and work-group barriers for the verifier to refuse, since they ask for
//         company. Nothing changes in a kernel that requires a size.
#pragma once

namespace llvm {
class Function;
} // namespace llvm

namespace sheaf::extract {

/// Returns whether there was anything to answer.
bool answer_as_lone_item(llvm::Function &entry);

} // namespace sheaf::extract
