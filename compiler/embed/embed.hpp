// Lowers a kernel for each target, and stores the images and their descriptor in a host module, in
// the layout of <sheaf/abi/kernel.hpp>.
#pragma once

#include "compiler/embed/crowding.hpp"
#include "compiler/embed/editions.hpp"
#include "compiler/embed/fingerprint.hpp"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/IR/Module.h>

#include <map>
#include <vector>

namespace llvm {
class Constant;
class DISubprogram;
class GlobalObject;
class GlobalVariable;
} // namespace llvm

namespace sheaf::embed {

/// What a kernel's CPU images put into the host module. Kernels that are alike share this code.
struct cpu_code {
  struct record {
    llvm::Constant *address;
    unsigned lanes;
    unsigned level;
    abi::image_format format;
  };
  /// One record for each CPU level, or only the first, if the rest are left to the launch. A level
  /// may have a second, for columns.
  std::vector<record> records;
  std::vector<llvm::GlobalObject *> parts;
};
struct cpu_code_table {
  std::map<fingerprint, cpu_code> by_kernel;
  /// Has been given all the file's kernels.
  crowding crowd;
};

/// A second form of a kernel, from which its CPU images are made in place of the portable edition.
struct twin {
  std::unique_ptr<llvm::Module> module;
  bool is_for_debugger = false;
};

/// The descriptor is hidden, so that each shared library runs its own kernels.
llvm::GlobalVariable &declare_descriptor(llvm::Module &host, const llvm::Twine &symbol);

/// Defines `descriptor`, whose linkage and COMDAT must be final. `kernel` must keep the contract,
/// and may lose its locations. `place` is where messages point, and may be null.
void embed_images(llvm::GlobalVariable &descriptor, const editions &kernel, const settings &how,
                  const llvm::DISubprogram *place, cpu_code_table *earlier = nullptr,
                  const twin &for_cpu = {});

/// Defines `descriptor` with no images. Unless `flags` tells why, the device link is to override
/// it.
void embed_placeholder(llvm::GlobalVariable &descriptor, llvm::Module &kernel,
                       std::uint32_t flags = 0);

/// Lets the runtime find the descriptors, as <sheaf/abi/kernel_list.hpp> says.
void embed_kernel_list(llvm::Module &host, llvm::ArrayRef<llvm::GlobalVariable *> descriptors);

/// A private constant that sanitizers leave as it is.
llvm::GlobalVariable &add_bytes(llvm::Module &host, llvm::StringRef bytes, const llvm::Twine &name);

std::string to_bitcode(const llvm::Module &module);

} // namespace sheaf::embed
