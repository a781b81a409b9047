// A C++20 module that tests device macros gets a module file for each device pass, beside the
// host's: `m.pcm.device0`, `m.pcm.device75`. The host's file holds a mark, by which importers know
// that they need device passes too, and that those must import the other files.
#pragma once

#include "compiler/device_pass/macros.hpp"

namespace clang {
class CompilerInstance;
class CompilerInvocation;
} // namespace clang

namespace sheaf::device_pass {

/// Whether this compilation writes a module file, or has read one.
bool meets_modules(const clang::CompilerInstance &host);

bool imports_marked_module(const clang::CompilerInstance &host);

void import_device_modules(clang::CompilerInvocation &nested, const clang::CompilerInstance &host,
                           unsigned pass);

/// Does nothing unless this compilation writes a module file.
void write_device_modules(clang::CompilerInstance &host);

} // namespace sheaf::device_pass
