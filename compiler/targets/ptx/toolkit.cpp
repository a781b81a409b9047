#include "compiler/targets/ptx/toolkit.hpp"

#include <llvm/ADT/SmallString.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/Program.h>

using namespace llvm;

namespace sheaf::targets::ptx {
namespace {

SmallVector<std::string> usual_toolkits() {
  SmallVector<std::string> roots;
  for (const char *variable : {"CUDA_PATH", "CUDA_HOME"})
    if (const auto root = sys::Process::GetEnv(variable)) {
      SmallString<128> expanded;
      sys::fs::expand_tilde(StringRef(*root).trim().trim("\"'"), expanded);
      roots.emplace_back(expanded);
    }
  if (const auto nvcc = sys::findProgramByName("nvcc"))
    if (SmallString<128> real; !sys::fs::real_path(*nvcc, real))
      roots.emplace_back(sys::path::parent_path(sys::path::parent_path(real)));
  roots.append({"/usr/local/cuda", "/opt/cuda", "/usr/lib/cuda", "/usr/lib/nvidia-cuda-toolkit"});
  return roots;
}

SmallVector<std::string> roots_for(const std::string &toolkit) {
  return toolkit.empty() ? usual_toolkits() : SmallVector{toolkit};
}

} // namespace

std::vector<std::string> libdevice_search(const std::string &toolkit) {
  std::vector<std::string> files;
  for (const std::string &root : roots_for(toolkit))
    for (const char *folder : {"/nvvm/libdevice", "/libdevice"})
      if (sys::fs::exists(files.emplace_back(root + folder + "/libdevice.10.bc"))) return files;
  return files;
}

std::optional<std::string> find_ptxas(const std::string &toolkit) {
  if (toolkit == no_toolkit) return std::nullopt;
  for (const std::string &root : roots_for(toolkit))
    if (std::string file = root + "/bin/ptxas"; sys::fs::can_execute(file)) return file;
  if (const auto in_path = sys::findProgramByName("ptxas")) return *in_path;
  return std::nullopt;
}

} // namespace sheaf::targets::ptx
