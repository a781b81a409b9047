// Lowers a neutral kernel to optimised IR for its host, with the entry that <sheaf/abi/cpu.hpp>
// describes.
#pragma once

#include <llvm/IR/DebugLoc.h>
#include <llvm/Support/Error.h>

#include <cstdint>
#include <memory>
#include <string>

namespace llvm {
class Module;
class PassBuilder;
} // namespace llvm

namespace sheaf::targets::cpu {

enum class vectorise_mode { never, by_cost, always };

/// What <sheaf/abi/cpu.hpp> lets the runtime promise about a launch's rows.
struct narrow_rows {
  /// Zero if nothing is promised.
  unsigned items = 0;
  bool is_single = false;
};

struct options {
  /// 1 to 4: see processor.hpp.
  unsigned level = 1;
  vectorise_mode vectorise = vectorise_mode::by_cost;
  /// Work-items that run at once: 4, 8, 16 or 32. Zero lets the cost model choose. A kernel that
  /// uses sub-groups always runs one sub-group at once.
  unsigned lanes = 0;
  narrow_rows rows = {};
  /// Rows that vector code runs at once, if it can: 1, 2, 4 or 8.
  unsigned stacked_rows = 1;
  /// What the image asks of its variants in that respect. Zero leaves it to an estimate and timing.
  unsigned variant_rows = 0;
  /// Scalar code that is not optimised, and whose variables a debugger can read.
  bool for_debugger = false;
  /// Code that runs only if better code cannot be made at the launch, and should be quick to
  /// compile.
  bool is_stand_in = false;
  std::string entry_name = "kernel";
};

struct image {
  /// The module defines the entry, with external linkage, and private constants. It calls only the
  /// C library.
  std::unique_ptr<llvm::Module> module;
  unsigned lanes = 1;
  std::uint32_t flags = 0;
  std::uint64_t frame_bytes = 0;
  /// One sentence for the user: how the kernel was vectorised, or why it stayed scalar.
  std::string remark;
  /// What kept the kernel scalar, if that has a place.
  llvm::DebugLoc obstacle = {};
};

/// The symbol that profilers and debuggers show.
std::string symbol_of(llvm::StringRef kernel_name, unsigned level);

/// Any kernel that keeps the contract can be lowered. `kernel` is left as it was.
image lower(const llvm::Module &kernel, const options &how);

/// Lets `opt` run each step alone, for tests.
void register_passes(llvm::PassBuilder &builder);

/// The packed fields that `abi::lowering::cpu_field` lists. `kernel` may lose its locations.
llvm::Expected<std::string> make_flat_code(llvm::Module &kernel, const options &how);

} // namespace sheaf::targets::cpu
