#include "compiler/embed/crowding.hpp"

#include <llvm/IR/Module.h>

using namespace llvm;

namespace sheaf::embed {
namespace {

/// In neutral instructions. Their vector code takes about five seconds to compile.
constexpr std::size_t crowded_file = 20'000;
/// Such a kernel compiles in less time than a run would need to find it in the cache and load it.
constexpr std::size_t small_kernel = 60;

} // namespace

void crowding::add(const Module &kernel) { m_instructions += kernel.getInstructionCount(); }

bool crowding::defers(const Module &kernel, const settings &how) const {
  // Lowering at run time knows of no flags.
  return m_instructions > crowded_file && how.leaves_cpu_code_open &&
         kernel.getInstructionCount() > small_kernel;
}

} // namespace sheaf::embed
