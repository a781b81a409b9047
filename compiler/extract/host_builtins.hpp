// Gives the builtins their meaning in host code: `on_device` is false, and the others, which only
// a kernel can answer, end the program with a message if they are ever reached.
#pragma once

namespace llvm {
class Module;
} // namespace llvm

namespace sheaf::extract {

void lower_builtins_for_host(llvm::Module &host);

} // namespace sheaf::extract
