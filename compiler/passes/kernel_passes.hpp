// The two passes that put kernels into a host module.
//
// `extract_pass` runs first of all, on clang's unoptimised output. It copies each kernel out and
// leaves a declaration of its descriptor:
//   %d = call ptr @__sheaf_describe_kernel(ptr @entry, ...)   becomes   @__sheaf_kernel.entry
//
// `embed_pass` runs last, lowers the kernels and defines the descriptors. In between, the host's
// optimiser and instrumentation never see device code, and kernels that they find dead are never
// lowered.
#pragma once

#include "compiler/embed/embed.hpp"

#include <llvm/IR/Module.h>
#include <llvm/IR/PassManager.h>

namespace sheaf::passes {

struct extracted_kernel {
  embed::editions editions;
  embed::twin twin;
  std::string descriptor_symbol;
  bool is_local = false;
  bool waits_for_link = false;
  /// The user's function, for messages. May be null.
  const llvm::DISubprogram *place = nullptr;
};

/// What the first pass hands to the second.
struct extraction {
  std::vector<std::string> setting_words;
  embed::settings how;
  bool is_deferred = false;
  std::vector<extracted_kernel> kernels;
  /// One module for each pass that defines SYCL_EXTERNAL functions.
  embed::editions external_functions;
};

/// The pass runs twice, before and after clang adds the counters for coverage. In a file that gets
/// them, the first run only holds the optimiser back. In any other, the second does nothing.
struct extract_pass : llvm::PassInfoMixin<extract_pass> {
  enum class turn { before_counters, after_counters };

  extract_pass(std::shared_ptr<extraction> state, turn now) : state(std::move(state)), now(now) {}
  llvm::PreservedAnalyses run(llvm::Module &host, llvm::ModuleAnalysisManager &analyses);
  static bool isRequired() { return true; }
  std::shared_ptr<extraction> state;
  turn now;
};

struct embed_pass : llvm::PassInfoMixin<embed_pass> {
  explicit embed_pass(std::shared_ptr<extraction> state) : state(std::move(state)) {}
  llvm::PreservedAnalyses run(llvm::Module &host, llvm::ModuleAnalysisManager &analyses);
  static bool isRequired() { return true; }
  std::shared_ptr<extraction> state;
};

} // namespace sheaf::passes
