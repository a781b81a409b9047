#include "compiler/embed/crowding.hpp"

#include "compiler/kernel/kernel.hpp"

#include <llvm/IR/Module.h>

using namespace llvm;

namespace sheaf::embed {
namespace {

/// In neutral instructions. Their vector code takes about five seconds to compile.
constexpr std::size_t crowded_file = 20'000;
/// Such a kernel compiles in less time than a run would need to find it in the cache and load it.
constexpr std::size_t small_kernel = 60;
constexpr std::size_t large_kernel = 1000;

Function &entry_in(const Module &kernel) { return *kernel.getFunction(kernel::entry_name); }

} // namespace

void crowding::add(const Module &kernel) { m_instructions += kernel.getInstructionCount(); }

bool crowding::defers(const Module &kernel, const settings &how) const {
  // Such a kernel does not run at all where nothing can lower it, so that must be worth more.
  const std::size_t least =
      targets::cpu::wants_steps(entry_in(kernel)) ? large_kernel : small_kernel;
  // Lowering at run time knows of no flags.
  return m_instructions > crowded_file && how.leaves_cpu_code_open &&
         kernel.getInstructionCount() > least;
}

} // namespace sheaf::embed
