// The vectoriser and the barrier splitter work on an item function: a kernel whose ids have become
// parameters. String attributes on the parameters give each parameter's role.
#pragma once

#include <llvm/IR/Function.h>

namespace sheaf::spmd::parameter {

/// Counts up by one from lane to lane, without wrapping. The caller passes the value of lane 0.
inline constexpr llvm::StringLiteral consecutive = "spmd-consecutive";
/// The lane's own number, an i32. The caller passes 0.
inline constexpr llvm::StringLiteral lane = "spmd-lane";
/// How many lanes, from lane 0 on, hold a work-item: an i32 above 0. Without this parameter, all
/// lanes do.
inline constexpr llvm::StringLiteral active = "spmd-active";
/// In a subroutine: differs from lane to lane in any way.
inline constexpr llvm::StringLiteral varying = "spmd-varying";
/// In a subroutine: grows by the attribute's value from lane to lane.
inline constexpr llvm::StringLiteral stride = "spmd-stride";
/// Memory in which a batch keeps its values across barriers.
inline constexpr llvm::StringLiteral frame = "spmd-frame";
/// The state at which to resume, an i32.
inline constexpr llvm::StringLiteral state = "spmd-state";

inline bool has_role(const llvm::Argument &argument, llvm::StringRef role) {
  return argument.getParent()->hasParamAttribute(argument.getArgNo(), role);
}

/// Null if no parameter has the role.
inline llvm::Argument *find(llvm::Function &item, llvm::StringRef role) {
  for (llvm::Argument &argument : item.args())
    if (has_role(argument, role)) return &argument;
  return nullptr;
}

} // namespace sheaf::spmd::parameter
