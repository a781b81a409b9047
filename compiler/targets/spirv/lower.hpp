// Lowers a neutral kernel to the image that <sheaf/abi/spirv.hpp> describes.
#pragma once

#include <llvm/ADT/SmallVector.h>
#include <llvm/Support/Error.h>

#include <cstdint>
#include <string>

namespace llvm {
class Module;
class PassBuilder;
} // namespace llvm

namespace sheaf::targets::spirv {

struct options {
  /// Bits of `abi::spirv_model`, or a whole `abi::kernel_image::target`.
  std::uint32_t model = 0;
};

/// The image's bytes, header first. An error is a sentence for the user. `kernel` is left as it
/// was.
llvm::Expected<std::string> lower(const llvm::Module &kernel, const options &how);

/// The `abi::kernel_image::target` of each image to make ahead of time. Together the images serve
/// every launch on every driver.
llvm::SmallVector<std::uint32_t> targets_of(const llvm::Module &kernel);

/// Lets `opt` run each step alone, for tests.
void register_passes(llvm::PassBuilder &builder);

} // namespace sheaf::targets::spirv
