// The arguments that sheaf++ sends through clang to sheaf-ld.
#pragma once

#include <string_view>

namespace sheaf::driver {

/// This flag is followed by the linker that does the work.
inline constexpr std::string_view real_linker_flag = "--sheaf-linker=";

/// The output is to be the device link's object alone.
inline constexpr std::string_view device_only_flag = "--sheaf-device-only";
inline constexpr std::string_view checks_flag = "--sheaf-checks";
/// Followed by the folder with Sheaf's libraries for the program's platform.
inline constexpr std::string_view libraries_flag = "--sheaf-libraries=";

} // namespace sheaf::driver
