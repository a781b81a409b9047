// Lets kernels use `device_global` variables. The runtime keeps a copy of each variable in every
// device's memory, and writes the copy's address behind the closure. No lowering or back end knows
// of these variables.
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
  /// The symbol of the host's variable.
  std::string symbol;
  std::uint64_t offset, size, alignment;
};

/// Defines in `host` the variables that `part` uses and that only the device pass has emitted.
void share_variables(const llvm::Module &part, const llvm::Module &device, llvm::Module &host);

/// Keeps the host's optimiser from removing or splitting the variables that `part` uses.
void retain_variables(const llvm::Module &part, llvm::Module &host);

/// Gives each variable with internal linkage a name that the device link's object can refer to.
void export_variables(llvm::Module &part, llvm::Module &host, identifier &identify);

/// Gives each variable's address a place behind the closure, and notes the places in the module.
void place_device_globals(llvm::Function &entry);

/// Removes the note of the places, and returns its contents.
std::vector<device_global> take_device_globals(llvm::Module &kernel);

} // namespace sheaf::extract
