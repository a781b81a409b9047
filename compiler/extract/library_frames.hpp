// Gives the code of SYCL's and the standard library's functions to the line that called them.
//
// Nearly every instruction of a kernel comes from a subscript or an operator in a header. A
// profiler that shows only the innermost line would never name the user's, and a debugger would
// step into each of them.
#pragma once

namespace llvm {
class DILocation;
class Module;
} // namespace llvm

namespace sheaf::extract {

/// The innermost frame of `place` that is not in a library's function. Null if there is none.
llvm::DILocation *users_place(llvm::DILocation *place);

void hide_library_frames(llvm::Module &kernel);

} // namespace sheaf::extract
