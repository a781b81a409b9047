// A file that is crowded with kernels is a library of them, of which a run launches few. Their
// vector code would take most of the compile time, so it is left to the first launch, and the disk
// cache.
#pragma once

#include "compiler/embed/settings.hpp"

namespace llvm {
class Module;
} // namespace llvm

namespace sheaf::embed {

/// Counts a file's kernels, and then says which of them get only baseline code.
class crowding {
public:
  void add(const llvm::Module &kernel);
  bool defers(const llvm::Module &kernel, const settings &how) const;

private:
  std::size_t m_instructions = 0;
};

} // namespace sheaf::embed
