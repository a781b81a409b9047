// The devices that a command line asks for, in DPC++'s spellings.
#pragma once

#include <set>
#include <string>
#include <string_view>

namespace sheaf::driver {

class targets {
public:
  /// One element of -fsycl-targets=.
  void add_target(std::string_view name);

  /// The value of --cuda-gpu-arch= or --offload-arch=.
  void add_architecture(std::string_view name);

  /// Compute capabilities to embed PTX for.
  std::set<unsigned> cuda_architectures() const;

  /// Whether there is to be PTX, though no architecture has been named.
  bool leaves_cards_open() const { return has_cuda_triple && architectures.empty(); }
  const std::set<unsigned> &named_cards() const { return architectures; }

  bool has_spirv() const { return spirv; }

  /// The first target that asks for a device's machine code, and gets SPIR-V. Empty if none.
  const std::string &taken_as_spirv() const { return native_target; }

private:
  bool has_cuda_triple = false;
  std::set<unsigned> architectures;
  bool spirv = false;
  std::string native_target;
};

} // namespace sheaf::driver
