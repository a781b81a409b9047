// Constants that the host code was seen to store in a kernel's closure. They are a guess at what
// launches will bring, so code that relies on one must be chosen by a test at the launch.
#pragma once

#include <cstdint>
#include <map>
#include <optional>

namespace llvm {
class Module;
} // namespace llvm

namespace sheaf::kernel {

struct closure_hints {
  /// `bytes` is 4 or 8.
  std::optional<std::uint64_t> value_at(unsigned offset, unsigned bytes) const;

  /// Each 32-bit word that is known, by its offset.
  std::map<unsigned, std::uint32_t> words;
};

closure_hints read_closure_hints(const llvm::Module &kernel);
void write_closure_hints(llvm::Module &kernel, const closure_hints &hints);

} // namespace sheaf::kernel
