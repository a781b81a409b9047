// Runs clang's front end over the host's file again, in the same process, with a device's macros.
//
// A device pass keeps the host's target. So types have the host's layout, functions have its
// calling convention, and a precompiled header serves both.
#pragma once

#include "compiler/device_pass/macros.hpp"

#include <llvm/ADT/STLFunctionalExtras.h>

namespace clang {
class CompilerInstance;
class FrontendAction;
} // namespace clang

namespace sheaf::device_pass {

/// Whether `compiler` is running a device pass.
bool is_nested(const clang::CompilerInstance &compiler);

/// Runs `action` as that pass, and returns false if it met an error. If it `may_fail`, it shows
/// nothing.
bool run_nested(clang::CompilerInstance &host, unsigned pass, bool may_fail,
                clang::FrontendAction &action);

/// What the host's pass has tested, itself or through the modules that it imports. Nothing counts
/// in a file that can have neither kernels nor functions for them.
tested_macros tested_by_host(const clang::CompilerInstance &host);

/// Runs one pass, and tells what the file has tested in it.
using pass_runner = llvm::function_ref<tested_macros(unsigned pass, bool may_fail)>;

/// Runs the passes that can give different code, in rising order. The portable pass may fail if the
/// command names only NVIDIA targets, because DPC++ would not run that pass.
void run_needed_passes(clang::CompilerInstance &host, tested_macros by_host, pass_runner run);

} // namespace sheaf::device_pass
