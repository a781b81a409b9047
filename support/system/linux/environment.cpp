#include "support/system/environment.hpp"

#include <cstdlib>
#include <list>
#include <memory>

#include <pwd.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <unistd.h>

namespace sheaf {

std::optional<std::string> environment_variable(const char *name) {
  const char *const value = std::getenv(name);
  return value ? std::optional<std::string>(value) : std::nullopt;
}

bool is_privileged() { return getauxval(AT_SECURE) != 0; }

// `setenv` could free the list that another thread is searching, so this shows a longer copy, which
// is never freed.
added_variables::added_variables(std::vector<std::string> settings)
    : m_settings(std::move(settings)), m_before(environ) {
  // Static, so that a leak checker still sees them.
  static auto &lists = *new std::list<std::vector<char *>>;
  static auto &texts = *new std::list<std::string>;
  std::vector<char *> &list = lists.emplace_back();
  for (char **each = environ; each && *each; ++each) list.push_back(*each);
  for (const std::string &setting : m_settings) list.push_back(texts.emplace_back(setting).data());
  list.push_back(nullptr);
  environ = m_shown = list.data();
}

added_variables::~added_variables() {
  if (environ == m_shown) environ = m_before;
}

bool is_absolute_path(std::string_view path) { return path.starts_with('/'); }

std::size_t find_separator(std::string_view path) { return path.find('/'); }

std::string absolute_path(const std::string &relative) {
  const std::unique_ptr<char, decltype(&std::free)> here(getcwd(nullptr, 0), &std::free);
  return here ? here.get() + ('/' + relative) : "";
}

std::string home_folder_of(const std::string &user) {
  passwd record{};
  passwd *found = nullptr;
  std::vector<char> text(16384);
  if (user.empty())
    getpwuid_r(geteuid(), &record, text.data(), text.size(), &found);
  else
    getpwnam_r(user.c_str(), &record, text.data(), text.size(), &found);
  return found && found->pw_dir[0] == '/' ? found->pw_dir : "";
}

std::string folder_for_caches(const std::string &home) {
  // Under sudo, HOME may still be the user's, who could not use a .cache that root had made.
  struct stat status{};
  const bool is_own =
      !home.empty() && (geteuid() != 0 || stat(home.c_str(), &status) != 0 || status.st_uid == 0);
  const std::string own_home = is_own ? home : home_folder_of({});
  return own_home.empty() ? "" : own_home + "/.cache";
}

} // namespace sheaf
