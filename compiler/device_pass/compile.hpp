// Gives a file that tests device macros its device passes, once the host's pass has parsed it.
//
// Each pass leaves its bitcode in a variable of the host's module, and marks each kernel's entry
// with the same annotation there and in the host: see <sheaf/abi/annotations.hpp>. So the kernels
// reach the pass plugin even if that runs in another process, as under -save-temps.
#pragma once

#include <memory>

namespace clang {
class ASTConsumer;
class CompilerInstance;
} // namespace clang

namespace sheaf::device_pass {

/// Must see the end of the file before the host's code generator does.
std::unique_ptr<clang::ASTConsumer> make_starter(clang::CompilerInstance &host);

} // namespace sheaf::device_pass
