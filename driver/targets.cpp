#include "driver/targets.hpp"

#include "driver/error.hpp"

#include <llvm/Support/Program.h>

#include <algorithm>
#include <charconv>
#include <utility>

namespace sheaf::driver {
namespace {

constexpr unsigned default_architecture = 75;
constexpr std::string_view intel_prefix = "intel_gpu_";

[[noreturn]] void refuse(std::string_view devices, std::string_view name) {
  throw error(std::string(devices) + " are not supported ('" + std::string(name) +
              "'): Sheaf compiles for CPUs, NVIDIA GPUs and SPIR-V devices");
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
  has_named_target = true;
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
             name.starts_with(intel_prefix)) {
    spirv = true;
    if (std::ranges::count(native_targets, machine) == 0) native_targets.emplace_back(machine);
  } else if (machine != "native_cpu" && machine != "x86_64") {
    throw error("unknown SYCL target '" + std::string(name) +
                "': expected native_cpu, spir64, spir64_gen, intel_gpu_NAME, "
                "nvptx64-nvidia-cuda or nvidia_gpu_sm_NN");
  }
}

void targets::add_architecture(std::string_view name) {
  if (name.starts_with("gfx")) refuse("AMD GPUs", name);
  architectures.insert(compute_capability(name));
}

void targets::add_ocloc_arguments(std::string_view target, const std::vector<std::string> &words) {
  for (const std::string &word : words)
    ocloc_arguments.emplace_back(target.substr(0, target.find('-')), word);
}

std::vector<std::string> targets::ocloc_settings(std::vector<std::string> &notes) const {
  std::vector<std::string> settings;
  if (native_targets.empty()) return settings;
  const auto ocloc = llvm::sys::findProgramByName("ocloc");
  for (const std::string &target : native_targets) {
    std::string devices =
        target.starts_with(intel_prefix) ? target.substr(intel_prefix.size()) : "";
    std::vector<std::string> arguments;
    bool names_devices = false;
    for (const auto &[scope, word] : ocloc_arguments) {
      if (!scope.empty() && scope != target) continue;
      if (std::exchange(names_devices, word == "-device")) {
        if (target == "spir64_gen") (devices += ',') += word;
      } else if (!names_devices) {
        arguments.push_back("ocloc-argument=" + word);
      }
    }

    llvm::SmallVector<llvm::StringRef> names;
    llvm::StringRef(devices).split(names, ',', -1, /*KeepEmpty=*/false);
    if (names.empty() || !ocloc) {
      notes.push_back("the target '" + target +
                      "' gets SPIR-V, which the device's driver compiles when the program runs" +
                      (target == "spir64_x86_64" ? ""
                       : names.empty()           ? ": no GPU is named with -Xs \"-device NAME\""
                                                 : ": ocloc is not in PATH"));
      continue;
    }
    if (settings.empty()) settings.push_back("ocloc=" + *ocloc);
    for (const llvm::StringRef name : names) {
      settings.push_back("intel-gpu=" + name.str());
      settings.insert(settings.end(), arguments.begin(), arguments.end());
    }
  }
  return settings;
}

std::set<unsigned> targets::cuda_architectures() const {
  return leaves_cards_open() ? std::set{default_architecture} : architectures;
}

} // namespace sheaf::driver
