// Copies kernels and SYCL_EXTERNAL functions out of the IR of one pass: the host's own, or the
// bitcode that a device pass has left in it.
#pragma once

#include "compiler/embed/settings.hpp"
#include "compiler/extract/attributes.hpp"
#include "compiler/extract/flatten.hpp"
#include "compiler/extract/identity.hpp"
#include "compiler/kernel/kernel.hpp"
#include "compiler/passes/twins.hpp"

#include <llvm/ADT/StringMap.h>

#include <map>

namespace sheaf::passes {

/// Removes the device passes' bitcode from `host`, and returns their modules by architecture. The
/// module of a pass that failed is empty.
std::map<unsigned, std::unique_ptr<llvm::Module>> take_device_modules(llvm::Module &host);

/// Whether the front end has run a device pass for the kernels of this module.
bool has_numbered_entries(const extract::annotation_map &annotations);

/// The C library and image functions that kernels may call. Most files need none, so the library is
/// read on demand, and one body at a time.
class device_library {
public:
  device_library(llvm::LLVMContext &context, std::string path)
      : context(context), path(std::move(path)) {}

  llvm::Function *find(const llvm::Function &wanted);

private:
  llvm::LLVMContext &context;
  std::string path;
  std::unique_ptr<llvm::Module> module;
};

/// What the extractors of one file share.
struct host_file {
  llvm::Module &module;
  const embed::settings &how;
  extract::identifier identify;
  extract::annotation_map annotations;
  device_library library;
};

class extractor {
public:
  /// `source` is the host's module, or a device pass's.
  extractor(host_file &host, llvm::Module &source, unsigned architecture);

  /// This pass's entry for the host's, or null if this pass does not have that kernel.
  llvm::Function *counterpart_of(llvm::Function &host_entry) const;

  /// The unfinished kernel. `facts` holds what the host's description tells.
  std::unique_ptr<llvm::Module> copy_kernel(llvm::Function &entry, kernel::properties facts,
                                            extract::kernel_source &attributes);

  /// As `twin_maker::make`.
  embed::twin make_twin(llvm::Function &host_entry, const kernel::properties &facts,
                        const llvm::Module &finished);

  /// Warns about each function that uses a feature which its `device_has` attribute leaves out.
  void check_functions(const extract::kernel_source &attributes);

  /// Null if the pass defines no SYCL_EXTERNAL function.
  std::unique_ptr<llvm::Module> copy_external_functions();

private:
  std::unique_ptr<llvm::Module> copy(llvm::ArrayRef<llvm::Function *> functions);

  host_file &host;
  llvm::Module &source;
  const unsigned architecture;
  const extract::annotation_map annotations;
  /// By the annotation that numbers them.
  llvm::StringMap<llvm::Function *> entries;
  llvm::SmallVector<llvm::Function *> external_functions;
  llvm::SmallPtrSet<llvm::Function *, 4> checked_functions;
  extract::flattener flat;
  std::optional<twin_maker> twins;
};

} // namespace sheaf::passes
