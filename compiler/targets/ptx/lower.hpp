// Lowers a neutral kernel to PTX with the entry that <sheaf/abi/ptx.hpp> describes.
#pragma once

#include <llvm/Support/Error.h>

#include <optional>
#include <string>
#include <vector>

namespace llvm {
class Module;
class PassBuilder;
} // namespace llvm

namespace sheaf::targets::ptx {

struct options {
  /// The compute capability, such as 90. The PTX loads on that card and on all later ones.
  unsigned architecture = 75;
  /// The CUDA toolkit to take libdevice from. If empty, the usual places are searched. If they have
  /// no toolkit, or the value is "none", the math is Sheaf's own.
  std::string toolkit;
  bool line_tables = false;
  /// If the kernel needs math, receives each path of libdevice that is tried, up to the first that
  /// exists.
  std::vector<std::string> *tried_files = nullptr;
  /// The compute capabilities to add machine code for.
  std::vector<unsigned> cards = {};
  /// Receives why a card has no machine code. It is needed if there are `cards`.
  std::vector<std::string> *remarks = nullptr;
  /// Whether the entries' names end in the kernel's.
  bool names_entries = false;
};

/// Returns an image. An error is a sentence for the user. `kernel` is left as it was.
llvm::Expected<std::string> lower(const llvm::Module &kernel, const options &how);

/// Lets `opt` run each step alone, for tests.
void register_passes(llvm::PassBuilder &builder);

} // namespace sheaf::targets::ptx
