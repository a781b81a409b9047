// How kernels are to be lowered. The driver gives the settings as `key=value` words, and a kernel
// that waits for the device link takes the same words with it.
#pragma once

#include "compiler/targets/table.hpp"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/Error.h>

#include <optional>
#include <string>
#include <vector>

namespace sheaf::embed {

struct settings {
  /// Each target takes its own words.
  targets::table targets;
  /// `optimize=no`: the host module, and so the CPU images, will get unoptimised machine code.
  bool optimises = true;
  /// `lower=no`: only report the kernels' errors, for -fsyntax-only.
  bool lowers = true;
  /// `gpu-images=optional`: the user named no target, so a kernel that a GPU cannot run is no
  /// error.
  bool needs_gpu_images = true;
  /// `lowering-program=absent`: the program will run where nothing can lower a kernel.
  bool has_lowering_program = true;
  /// `devicelib=FILE`: bitcode with the C library functions that kernels may call.
  std::string device_library;
  /// `check=DIRECTORY`: instrument for -fsanitize=sycl. Sheaf's own headers lie in DIRECTORY.
  std::optional<std::string> check;
  /// No word chooses the CPU's levels, lanes, rows or vectorising, or asks for checks.
  bool leaves_cpu_code_open = false;

  /// The words that give these settings on any machine. They name this machine's CPU level,
  /// unless the driver gave a level.
  std::vector<std::string> words;
};

llvm::Expected<settings> parse_settings(llvm::ArrayRef<std::string> words);

} // namespace sheaf::embed
