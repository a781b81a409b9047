// Intel's compiler for its GPUs, which turns a SPIR-V module into a device's own code.
#pragma once

#include <llvm/Support/Error.h>

#include <optional>
#include <string>
#include <vector>

namespace sheaf::targets::spirv {

struct intel_gpu {
  /// Anything that ocloc's `-device` takes.
  std::string name;
  /// The user's arguments for ocloc.
  std::vector<std::string> arguments;
};

/// Runs `program`. `options` come before any that the user gives with `-options`. The result is
/// empty if the kernel needs `double`, or a size of sub-group, that the GPU lacks.
llvm::Expected<std::optional<std::string>> compile_with_ocloc(llvm::StringRef program,
                                                              const intel_gpu &gpu,
                                                              llvm::StringRef module,
                                                              std::string options);

} // namespace sheaf::targets::spirv
