// The devices that a command line asks for, in DPC++'s spellings.
#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace sheaf::driver {

class targets {
public:
  /// One element of -fsycl-targets=.
  void add_target(std::string_view name);

  /// The value of --cuda-gpu-arch= or --offload-arch=.
  void add_architecture(std::string_view name);

  /// What -Xs or -Xsycl-target-backend gives to ocloc. `target` is empty if it names none.
  void add_ocloc_arguments(std::string_view target, const std::vector<std::string> &words);

  /// Compute capabilities to embed PTX for.
  std::set<unsigned> cuda_architectures() const;

  /// Whether there is to be PTX, though no architecture has been named.
  bool leaves_cards_open() const { return has_cuda_triple && architectures.empty(); }
  const std::set<unsigned> &named_cards() const { return architectures; }

  bool names_any() const { return has_named_target || !architectures.empty(); }
  bool has_spirv() const { return spirv; }

  /// The settings that make the compiler run ocloc. A target that asks for machine code, and gets
  /// only SPIR-V, adds to `notes`.
  std::vector<std::string> ocloc_settings(std::vector<std::string> &notes) const;

private:
  bool has_named_target = false;
  bool has_cuda_triple = false;
  std::set<unsigned> architectures;
  bool spirv = false;
  /// Those that ask for an Intel device's machine code.
  std::vector<std::string> native_targets;
  /// Each word, with the target that it is for.
  std::vector<std::pair<std::string, std::string>> ocloc_arguments;
};

} // namespace sheaf::driver
