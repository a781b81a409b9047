// Reads sheaf++'s command line. Sheaf's and DPC++'s flags are taken out; the rest is clang's, and
// is only looked at to learn what kind of job this is.
#pragma once

#include "driver/math_flags.hpp"
#include "driver/platform.hpp"
#include "driver/response_files.hpp"
#include "driver/targets.hpp"

namespace sheaf::driver {

struct options {
  bool help = false;
  bool version = false;
  bool sycl = false;
  /// -fsanitize=sycl
  bool checks = false;
  /// -qopt-report
  bool reports_vectorising = false;
  /// -fsycl-link: the output is an object with the kernels that waited for the device link.
  bool device_link_only = false;

  /// The arguments for clang, in their original order.
  arguments forwarded;
  /// The settings for the pass plugin: see compiler/embed/settings.hpp.
  arguments lowering;
  platform host;
  targets devices;
  /// Off with -fno-sheaf-cubin.
  bool embeds_cubins = true;
  math_flags math;
  arguments notes;

  /// Headers do not count: they are only precompiled.
  bool has_input_to_link = false;
  bool stops_before_link = false;
  bool syntax_only = false;
  /// Whether a job writes preprocessed text, or only a list of headers.
  bool prints_text = false;
  bool lists_headers = false;
  /// -dM and the like, which show the host's pass alone.
  bool inspects_macros = false;
  bool partial_link = false;
  bool static_link = false;
  bool chooses_optimisation = false;
  bool chooses_standard = false;
  bool debug_info = false;
  bool openmp = false;
  /// --driver-mode=gcc, as the alias icx has it: a file ending in .c is C.
  bool is_c_driver = false;

  /// From --ld-path=, -fuse-ld= and -B.
  std::string linker_path;
  std::string linker_flavour;
  arguments program_directories;
};

/// Throws `error` at a flag that is malformed or unsupported.
options parse_options(const arguments &given);

} // namespace sheaf::driver
