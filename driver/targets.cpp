#include "driver/targets.hpp"

#include "driver/error.hpp"

#include <charconv>

namespace sheaf::driver {
namespace {

constexpr unsigned default_architecture = 75;

[[noreturn]] void refuse(std::string_view devices, std::string_view name) {
  throw error(std::string(devices) + " are not supported ('" + std::string(name) +
              "'): Sheaf compiles for x86-64 CPUs, NVIDIA GPUs and SPIR-V devices");
}

/// The suffixes `a` and `f` unlock instructions that SYCL cannot reach, so they change nothing.
unsigned compute_capability(std::string_view name) {
  std::string_view digits = name.starts_with("sm_") ? name.substr(3) : "";
  if (digits.ends_with('a') || digits.ends_with('f')) digits.remove_suffix(1);
  unsigned number = 0;
  const char *end = digits.data() + digits.size();
  if (std::from_chars(digits.begin(), end, number).ptr != end || number < 10)
    throw error("invalid NVIDIA architecture '" + std::string(name) +
                "': expected a name such as sm_80");
  return number;
}

} // namespace

void targets::add_target(std::string_view name) {
  constexpr std::string_view nvidia_prefix = "nvidia_gpu_";
  const std::string_view machine = name.substr(0, name.find('-'));
  if (machine == "nvptx64") {
    has_cuda_triple = true;
  } else if (name.starts_with(nvidia_prefix)) {
    architectures.insert(compute_capability(name.substr(nvidia_prefix.size())));
  } else if (machine == "amdgcn" || name.starts_with("amd_gpu_")) {
    refuse("AMD GPUs", name);
  } else if (machine == "spir64_fpga") {
    refuse("FPGAs", name);
  } else if (machine == "spir64" || machine == "spirv64") {
    spirv = true;
  } else if (machine == "spir64_gen" || machine == "spir64_x86_64" ||
             name.starts_with("intel_gpu_")) {
    spirv = true;
    if (native_target.empty()) native_target = name;
  } else if (machine != "native_cpu" && machine != "x86_64") {
    throw error("unknown SYCL target '" + std::string(name) +
                "': expected native_cpu, spir64, nvptx64-nvidia-cuda or nvidia_gpu_sm_NN");
  }
}

void targets::add_architecture(std::string_view name) {
  if (name.starts_with("gfx")) refuse("AMD GPUs", name);
  architectures.insert(compute_capability(name));
}

std::set<unsigned> targets::cuda_architectures() const {
  return leaves_cards_open() ? std::set{default_architecture} : architectures;
}

} // namespace sheaf::driver
