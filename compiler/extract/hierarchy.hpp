// Turns a hierarchical kernel into an ordinary nd_range kernel, and removes the builtins of
// <sheaf/abi/hierarchy.hpp> from a kernel of any kind.
//
// All work-items follow the group's control flow, and each computes for itself the values that have
// no side effects. `group_variables` decides which variables must be in local memory, and
// `group_effects` leaves the effects to the leader.
//
// Needs:  a flat kernel whose calls are settled, so that calls without effects are known.
// Leaves: no trace of the hierarchy but barriers and group memory.
#pragma once

#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>

namespace llvm {
class CallInst;
class Function;
class Instruction;
class Module;
class Value;
struct Align;
} // namespace llvm

namespace sheaf::extract {

void lower_hierarchy(llvm::Function &entry);

bool is_hierarchy_builtin(const llvm::Function &function);
/// For a kernel that has not been finished.
bool is_hierarchical(const llvm::Module &kernel);

namespace hierarchy {

inline constexpr llvm::StringLiteral begin_name = "__sheaf_begin_work_items";
inline constexpr llvm::StringLiteral end_name = "__sheaf_end_work_items";
inline constexpr llvm::StringLiteral share_name = "__sheaf_share";
inline constexpr llvm::StringLiteral own_copy_name = "__sheaf_own_copy";

bool is_call_to(const llvm::Value &value, llvm::StringRef name);
llvm::SmallVector<llvm::CallInst *> calls_to(llvm::Function &entry, llvm::StringRef name);

/// The instructions that work-items run, with the markers around them. Erases nested markers.
llvm::SmallPtrSet<const llvm::Instruction *, 32> find_work_item_code(llvm::Function &entry);

/// The new call's site is numbered later, by `lower_hierarchy`.
llvm::Value *allocate_group_memory(llvm::Function &entry, std::uint64_t bytes,
                                   llvm::Align alignment);

void place_group_variables(llvm::Function &entry);
void confine_group_effects(llvm::Function &entry);

} // namespace hierarchy
} // namespace sheaf::extract
