// The system that a program is built for.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace sheaf::driver {

class platform {
public:
  /// This machine's.
  platform();
  /// The value of --target=.
  explicit platform(std::string_view triple);

  bool is_other() const { return !folder.empty(); }
  bool is_windows() const { return folder.ends_with("mingw32"); }
  bool is_arm() const { return is_aarch64; }

  /// The folder whose lib/ has the platform's libraries, in the installation at `root`.
  std::filesystem::path home(const std::filesystem::path &root) const;

  /// Throws `error` if Sheaf does not run on the platform, or is not installed for it.
  void require(const std::filesystem::path &root) const;

private:
  std::string folder;
  bool is_aarch64 = false;
  bool has_microsofts_abi = false;
};

} // namespace sheaf::driver
