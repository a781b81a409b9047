// Gives kernels' names and specialisation constants their `abi::identity`.
//
// An address would not do: libraries may each have their own copy of an inline variable, and a
// kernel that the device link finishes cannot refer to another file's static variable.
#pragma once

#include <sheaf/abi/kernel.hpp>

namespace llvm {
class Function;
class GlobalValue;
class Module;
} // namespace llvm

namespace sheaf::extract {

class identifier {
public:
  explicit identifier(llvm::Module &host) : host(host) {}

  abi::identity operator()(const llvm::GlobalValue &variable);

  /// Turns each call of `__sheaf_identify` into a constant, in the host's module or a device
  /// pass's.
  void replace_calls(llvm::Module &module);

private:
  llvm::Module &host;
  /// The hash of this file, or zero until the hash is needed.
  std::uint64_t file = 0;
};

struct kernel_naming {
  abi::identity id{};
  bool is_inline = false;
};

void write_kernel_naming(llvm::Function &entry, const kernel_naming &naming);

/// Removes the naming from `entry`, so that equal kernels of different files have equal images.
kernel_naming take_kernel_naming(llvm::Function &entry);

} // namespace sheaf::extract
