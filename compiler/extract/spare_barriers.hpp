// Drops a work-group barrier that only keeps a write from overtaking reads, if no write can follow.
//
// A collective ends with such a barrier, in case a loop runs it again.
//   cell = value; barrier; result = cell; barrier    =>    cell = value; barrier; result = cell
//
// Needs: one call for each piece of group memory.
#pragma once

namespace llvm {
class Function;
} // namespace llvm

namespace sheaf::extract {

void drop_spare_barriers(llvm::Function &entry);

} // namespace sheaf::extract
