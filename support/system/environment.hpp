// The process's variables, and the folders of its user. Text is in UTF-8 on Windows.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace sheaf {

std::optional<std::string> environment_variable(const char *name);

/// The program has more privileges than the user who chose its variables, as with set-user-ID.
bool is_privileged();

/// While it lives, libraries that are loaded see variables that the process lacks.
class added_variables {
public:
  /// Each is `NAME=value`.
  explicit added_variables(std::vector<std::string> settings);
  added_variables(const added_variables &) = delete;
  added_variables &operator=(const added_variables &) = delete;
  ~added_variables();

private:
  std::vector<std::string> m_settings;
  [[maybe_unused]] char **m_before = nullptr, **m_shown = nullptr;
};

bool is_absolute_path(std::string_view path);
/// Where the first part of a path ends, or `npos`.
std::size_t find_separator(std::string_view path);
/// Empty if the working directory is gone.
std::string absolute_path(const std::string &relative);

/// From the system's records, or empty. An empty `user` is the process's own.
std::string home_folder_of(const std::string &user);
/// Where programs keep this user's caches, or empty. `home` is HOME, or empty.
std::string folder_for_caches(const std::string &home);

} // namespace sheaf
