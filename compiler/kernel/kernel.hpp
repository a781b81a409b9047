// A neutral kernel: a module whose entry, `void @sheaf.kernel(ptr %closure)`, runs one
// work-item. docs/internals/kernel-ir.md is the contract.
#pragma once

#include <sheaf/abi/kernel.hpp>

#include <llvm/ADT/StringRef.h>

#include <array>
#include <string>

namespace llvm {
class Function;
class Module;
} // namespace llvm

namespace sheaf::kernel {

inline constexpr llvm::StringLiteral entry_name = "sheaf.kernel";

/// Binaries hold neutral kernels, so each carries the version of the contract as a module flag.
inline constexpr llvm::StringLiteral version_flag = "sheaf.version";
inline constexpr unsigned format_version = 2;
/// A kernel without subroutines says this, so that earlier releases can lower it too.
inline constexpr unsigned flat_format_version = 1;

/// Facts about a kernel that its instructions do not show. They are stored as string attributes of
/// the entry: "sheaf-kind", "sheaf-dimensions", "sheaf-closure" (size,alignment),
/// "sheaf-group-size" and "sheaf-group-size-hint" (by axis), "sheaf-sub-group-size",
/// "sheaf-grf-size", "sheaf-aspects" and "sheaf-name".
struct properties {
  abi::kernel_kind kind = abi::kernel_kind::single_task;
  unsigned dimensions = 1;
  unsigned closure_size = 1;
  unsigned closure_alignment = 1;
  /// By axis. All zero if the kernel requires no group size.
  std::array<unsigned, 3> required_group_size{};
  std::array<unsigned, 3> group_size_hint{};
  /// Zero if the kernel requires no sub-group size.
  unsigned required_sub_group_size = 0;
  /// The registers that a thread of an Intel GPU should have. 0 is no wish, and 1 leaves the choice
  /// to Intel's compiler.
  unsigned grf_size = 0;
  /// As in `abi::kernel_descriptor`.
  std::uint64_t declared_aspects = 0;
  /// The name that messages and tools show.
  std::string name;

  unsigned sub_group_size() const {
    return required_sub_group_size ? required_sub_group_size : abi::default_sub_group_size;
  }
};

llvm::Function &entry_of(const llvm::Module &kernel);
properties read_properties(const llvm::Function &entry);
void write_properties(llvm::Function &entry, const properties &facts);

/// A module that comes from a pass for NVIDIA may hold PTX, and is for this compute capability and
/// later ones. Zero means any device.
unsigned architecture_of(const llvm::Module &module);
void bind_to_architecture(llvm::Module &module, unsigned architecture);

/// Whether the kernel has assembly or NVIDIA's intrinsics, whose meaning Sheaf does not know.
bool has_inline_ptx(const llvm::Function &entry);

/// Whether the module was compiled with -g, as opposed to only tracking locations for messages.
bool emits_debug_info(const llvm::Module &module);

} // namespace sheaf::kernel
