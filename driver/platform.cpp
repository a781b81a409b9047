#include "driver/platform.hpp"

#include "driver/error.hpp"

#include <llvm/TargetParser/Host.h>
#include <llvm/TargetParser/Triple.h>

namespace sheaf::driver {

namespace fs = std::filesystem;
using llvm::Triple;

platform::platform() : platform(llvm::sys::getProcessTriple()) {}

// The pass plugin refuses kernels for every other platform.
platform::platform(std::string_view triple) {
  const Triple target(Triple::normalize(triple));
  is_aarch64 = target.isAArch64();
  has_microsofts_abi = target.isWindowsMSVCEnvironment();
  if (target.isX86_64() && target.isWindowsGNUEnvironment())
    folder = "x86_64-w64-mingw32";
  else if (target.getArch() == Triple::aarch64 && target.isOSLinux() &&
           !Triple(llvm::sys::getProcessTriple()).isAArch64())
    folder = "aarch64-linux-gnu";
}

fs::path platform::home(const fs::path &root) const {
  return is_other() ? root / "lib" / "sheaf" / folder : root;
}

void platform::require(const fs::path &root) const {
  if (has_microsofts_abi)
    throw error("Microsoft's C++ ABI is not supported: use --target=x86_64-w64-mingw32");
  if (is_other() && !fs::exists(home(root) / "lib" / "sheaf" / "devicelib.bc"))
    throw error("this installation has no files for " + folder + ": 'scripts/cross build " +
                folder + "' builds them into " + home(root).string());
}

} // namespace sheaf::driver
