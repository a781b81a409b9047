// The macros that tell a device pass from the host's, and which of them a file has looked at.
#pragma once

namespace clang {
class Preprocessor;
class PreprocessorOptions;
} // namespace clang

namespace sheaf::device_pass {

/// A pass is known by the oldest NVIDIA compute capability that its code is for. This one's code is
/// for any device.
inline constexpr unsigned portable = 0;

/// What a file's text may depend on.
struct tested_macros {
  /// The portable pass may differ from the host's.
  bool device = false;
  /// A pass for NVIDIA may differ from the portable one.
  bool target = false;
  /// Two passes for NVIDIA may differ.
  bool architecture = false;

  bool any() const { return device || target; }
};

void define_macros(clang::PreprocessorOptions &options, unsigned pass);

/// Ask at the end of the file. A macro counts if any token that was not skipped has its name.
tested_macros find_tested_macros(clang::Preprocessor &preprocessor);

/// Lets the files that use a precompiled header learn what the header has tested.
void record_tested_macros(clang::Preprocessor &preprocessor);
bool precompiled_header_tests_macros(clang::Preprocessor &preprocessor);

} // namespace sheaf::device_pass
