// Most faults in kernels show only in the IR, which -fsyntax-only would not make.
#pragma once

#include <memory>

namespace clang {
class ASTConsumer;
class CompilerInstance;
} // namespace clang

namespace sheaf::frontend {

/// Makes unoptimised IR and runs the pass plugin over it, but writes nothing.
std::unique_ptr<clang::ASTConsumer> make_kernel_error_finder(clang::CompilerInstance &compiler);

} // namespace sheaf::frontend
