// Rejects kernels that would carry a host address to the device without saying so: captures by
// reference, the `this` that `[=]` captures when a member is named, and objects such as a
// `std::vector`. Such a kernel may seem to work on the CPU, and then faults on a GPU or reads a
// stack frame that is gone.
#pragma once

#include <memory>

namespace clang {
class ASTConsumer;
} // namespace clang

namespace sheaf::frontend {

std::unique_ptr<clang::ASTConsumer> make_capture_checker();

} // namespace sheaf::frontend
