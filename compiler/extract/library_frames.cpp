#include "compiler/extract/library_frames.hpp"

#include "compiler/extract/names.hpp"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace sheaf::extract {

DILocation *users_place(DILocation *place) {
  while (place && is_library_symbol(place->getScope()->getSubprogram()->getLinkageName()))
    place = place->getInlinedAt();
  return place;
}

void hide_library_frames(Module &kernel) {
  for (Function &function : kernel)
    for (Instruction &instruction : instructions(function))
      if (DILocation *place = users_place(instruction.getDebugLoc().get()))
        instruction.setDebugLoc(place);
}

} // namespace sheaf::extract
