#include "support/system/environment.hpp"

#include "support/system/windows/win32.hpp"

#include <cstdlib>

namespace sheaf {

// `getenv` would give the text in the ANSI code page, which lacks most letters.
std::optional<std::string> environment_variable(const char *name) {
  const std::wstring wide_name = to_utf16(name);
  if (GetEnvironmentVariableW(wide_name.c_str(), nullptr, 0) == 0) return std::nullopt;
  return to_utf8(read_wide_text([&](wchar_t *buffer, DWORD size) {
    return GetEnvironmentVariableW(wide_name.c_str(), buffer, size);
  }));
}

bool is_privileged() { return false; }

// `_wputenv` changes both the C library's variables and the process's.
added_variables::added_variables(std::vector<std::string> settings)
    : m_settings(std::move(settings)) {
  for (const std::string &setting : m_settings) _wputenv(to_utf16(setting).c_str());
}

added_variables::~added_variables() {
  for (const std::string &setting : m_settings)
    _wputenv(to_utf16(setting.substr(0, setting.find('=') + 1)).c_str());
}

bool is_absolute_path(std::string_view path) {
  const auto separates = [&](std::size_t at) { return find_separator(path.substr(at)) == 0; };
  return path.size() >= 3 && (path[1] == ':' ? separates(2) : separates(0) && separates(1));
}

std::size_t find_separator(std::string_view path) { return path.find_first_of("/\\"); }

std::string absolute_path(const std::string &relative) {
  const std::wstring given = to_utf16(relative);
  return to_utf8(read_wide_text([&](wchar_t *buffer, DWORD size) {
    return GetFullPathNameW(given.c_str(), size, buffer, nullptr);
  }));
}

std::string home_folder_of(const std::string &user) {
  return user.empty() ? environment_variable("USERPROFILE").value_or("") : "";
}

std::string folder_for_caches(const std::string &) {
  return environment_variable("LOCALAPPDATA").value_or("");
}

} // namespace sheaf
