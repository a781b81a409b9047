// The levels of x86-64 and AArch64, as LLVM and the vectoriser see them.
#pragma once

#include "compiler/spmd/target.hpp"

#include <llvm/TargetParser/Triple.h>

#include <memory>

namespace llvm {
class Function;
class Module;
class TargetMachine;
} // namespace llvm

namespace sheaf::targets::cpu {

/// Whether there is CPU code for programs of this kind.
bool is_supported_host(const llvm::Triple &host);

struct processor {
  /// A kernel keeps the triple of its program, and so says which architecture its level is of.
  processor(const llvm::Module &kernel, unsigned level);

  bool is_arm() const { return host.isAArch64(); }
  /// Vector code handles a branch with masked accesses and selects, which SSE makes too slow. Such
  /// a level also has fused multiply-add.
  bool runs_vector_code() const { return level >= (is_arm() ? 2 : 3); }
  unsigned register_bits() const;
  /// For the user, such as "x86-64-v3" or "NEON".
  std::string name() const;

  std::unique_ptr<llvm::TargetMachine> make_machine() const;
  /// Makes the function's code independent of the flags that the host code is compiled with.
  void claim(llvm::Function &function) const;
  spmd::target for_vectoriser() const;

  llvm::Triple host;
  unsigned level;
};

} // namespace sheaf::targets::cpu
