// Extracts a kernel a second time, for the CPU alone, when a debugger or a report of coverage is to
// watch it. What those need would slow other devices down, and can make a valid kernel invalid. So
// the first extraction alone decides what is an error, and a twin that turns out badly is dropped.
#pragma once

#include "compiler/embed/embed.hpp"
#include "compiler/extract/flatten.hpp"
#include "compiler/kernel/kernel.hpp"

#include <list>

namespace sheaf::passes {

class twin_maker {
public:
  /// `source` is the host's module, or that of the portable device pass.
  twin_maker(llvm::Module &host, llvm::Module &source, const embed::settings &how,
             const extract::definition_finder &find);

  /// `facts` are from before `finished` was finished. The result may have no module.
  embed::twin make(llvm::Function &entry, const kernel::properties &facts,
                   const llvm::Module &finished);

private:
  llvm::Module &m_host;
  bool m_is_for_debugger;
  /// The one that keeps the most comes first.
  std::list<extract::flattener> m_ways;
};

} // namespace sheaf::passes
