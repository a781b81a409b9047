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

  /// The first target that was accepted although no image is made for it. Empty if none.
  const std::string &without_image() const { return spirv_target; }

private:
  bool has_cuda_triple = false;
  std::set<unsigned> architectures;
  std::string spirv_target;
};

} // namespace sheaf::driver
