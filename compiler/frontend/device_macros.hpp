// Warns when a program tests a macro that other compilers define in their device pass. There is no
// such pass here, so kernels silently get the branch that was written for the host.
#pragma once

namespace clang {
class Preprocessor;
} // namespace clang

namespace sheaf::frontend {

void warn_about_device_macros(clang::Preprocessor &preprocessor);

} // namespace sheaf::frontend
