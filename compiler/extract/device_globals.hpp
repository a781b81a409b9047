// Lets kernels use `device_global` variables. The runtime keeps a copy of each one in every
// device's memory, and writes its address behind the closure. No lowering or back end knows of
// them.
//
// Before, with a closure of 8 bytes:
//   %p = call ptr @__sheaf_device_global(ptr @counter, i64 16)
// After, with a closure of 16:
//   %slot = getelementptr inbounds i8, ptr %closure, i64 8
//   %p = load ptr, ptr %slot
//
// Needs: every call inlined, so that the argument leads back to the variable.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <cstdint>
#include <string>
#include <vector>

namespace llvm {
class Function;
class Module;
} // namespace llvm

namespace sheaf::extract {

class identifier;

inline constexpr llvm::StringLiteral device_global_name = "__sheaf_device_global";

struct device_global {
  /// Of the host's variable.
  std::string symbol;
  std::uint64_t offset, size, alignment;
};

/// Keeps the host's optimiser from removing or splitting the variables that `part` uses.
void retain_variables(const llvm::Module &part, llvm::Module &host);

/// Gives those with internal linkage a name by which the device link's object can reach them.
void export_variables(llvm::Module &part, llvm::Module &host, identifier &identify);

/// Notes the places in the entry's module.
void place_device_globals(llvm::Function &entry);

/// Removes that note, and returns what it said.
std::vector<device_global> take_device_globals(llvm::Module &kernel);

} // namespace sheaf::extract
