// Lowers a kernel for each target, and stores the images and their descriptor in a host module, in
// the layout of <sheaf/abi/kernel.hpp>.
#pragma once

#include "compiler/extract/settings.hpp"

#include <llvm/ADT/ArrayRef.h>

namespace llvm {
class DISubprogram;
class GlobalVariable;
} // namespace llvm

namespace sheaf::extract {

/// Hidden, so that each shared library runs its own kernels.
llvm::GlobalVariable &declare_descriptor(llvm::Module &host, const llvm::Twine &symbol);

/// Defines `descriptor`, whose linkage and COMDAT must be final. `kernel` must keep the contract,
/// and may lose its locations. `place` is where messages point, and may be null.
void embed(llvm::GlobalVariable &descriptor, llvm::Module &kernel, const settings &how,
           const llvm::DISubprogram *place);

/// Defines `descriptor` with no images, for the device link to override.
void embed_placeholder(llvm::GlobalVariable &descriptor, llvm::Module &kernel);

/// Lets the runtime find the descriptors, as <sheaf/abi/kernel_list.hpp> says.
void embed_kernel_list(llvm::Module &host, llvm::ArrayRef<llvm::GlobalVariable *> descriptors);

/// A private constant that sanitizers leave as it is.
llvm::GlobalVariable &add_bytes(llvm::Module &host, llvm::StringRef bytes, const llvm::Twine &name);

std::string to_bitcode(const llvm::Module &module);

} // namespace sheaf::extract
