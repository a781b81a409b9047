// What the rest of the compiler knows of a target. compiler/targets/table.cpp lists the targets.
#pragma once

#include "compiler/targets/common/fast_math.hpp"

#include <sheaf/abi/kernel.hpp>

#include <llvm/Support/Error.h>

#include <string>
#include <vector>

namespace llvm {
class Module;
class PassBuilder;
} // namespace llvm

namespace sheaf::targets {

/// A `key=value` word from the driver or the runtime.
struct setting {
  llvm::StringRef key, value;
  /// Zero unless the value is a number.
  unsigned number;
};

/// What one lowering needed besides the kernel.
struct outside_needs {
  /// Includes absent files, so that a cached image is made again once they are installed.
  std::vector<std::string> files;
  /// The lowering failed because one of the files is absent.
  bool lacks_file = false;
  /// What the image is poorer for lacking, and why.
  std::vector<std::string> remarks;
};

/// An instance holds the settings of one compilation. A `model` tells a target's images apart, as
/// `abi::kernel_image::target` does: a CPU level, a compute capability, a kind of SPIR-V.
class target {
public:
  virtual ~target() = default;

  virtual abi::image_format format() const = 0;
  /// Completes the message "cannot compile the kernel ...".
  virtual const char *destination() const = 0;

  /// False unless the setting is this target's, and its value is allowed.
  virtual bool apply(const setting &given) = 0;

  /// The models for which the settings ask for an image in the object file.
  virtual llvm::SmallVector<std::uint32_t> models_to_embed(const llvm::Module &kernel) const = 0;
  /// For a device that this LLVM may not know: the best model that runs on it.
  virtual std::uint32_t model_for_device(std::uint32_t model) const { return model; }

  /// The image's bytes, as the runtime loads them. An error is a sentence for the user.
  virtual llvm::Expected<std::string> lower(llvm::Module &kernel, std::uint32_t model,
                                            outside_needs &needs) const = 0;
  virtual float_unit rounding_unit() const { return float_unit::gpu; }

  /// Lets `opt` run each step alone, for tests.
  virtual void register_passes(llvm::PassBuilder &builder) const = 0;
};

} // namespace sheaf::targets
