#include "support/system/private_folder.hpp"

#include "support/system/linux/file_status.hpp"

#include <cerrno>
#include <memory>

#include <dirent.h>
#include <fcntl.h>
#include <unistd.h>

namespace sheaf {
namespace {

/// Leaves `errno` as the last attempt set it.
bool make_folders(const std::string &path) {
  const auto make = [&] { return mkdir(path.c_str(), S_IRWXU) == 0 || errno == EEXIST; };
  if (make()) return true;
  const std::size_t slash = path.rfind('/');
  return errno == ENOENT && slash != 0 && slash != path.npos &&
         make_folders(path.substr(0, slash)) && make();
}

file open_in(const file &folder, const char *name, int flags) {
  return file(openat(folder.number(), name, flags | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK,
                     S_IRUSR | S_IWUSR));
}

} // namespace

std::string user_identity() { return std::to_string(geteuid()); }

private_folder::private_folder(std::string path, bool creates) : m_path(std::move(path)) {
  const auto open_folder = [&] {
    return ::open(m_path.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
  };
  int number = open_folder();
  if (number < 0 && errno == ENOENT) {
    if (!creates) return;
    if (make_folders(m_path)) number = open_folder();
  }
  file folder(number);
  if (!folder)
    m_problem = last_system_error().message();
  else if (status_of(folder).st_uid != geteuid())
    m_problem = "it belongs to another user";
  else if ((status_of(folder).st_mode & (S_IWGRP | S_IWOTH)) != 0)
    m_problem = "other users may write to it";
  else
    m_folder = std::move(folder);
}

bool private_folder::is_writable() const { return is_open() && access(m_path.c_str(), W_OK) == 0; }

file private_folder::open(const std::string &name, mode how) const {
  return open_in(m_folder, name.c_str(),
                 how == mode::read     ? O_RDONLY
                 : how == mode::update ? O_RDWR | O_CREAT
                                       : O_WRONLY | O_CREAT | O_EXCL);
}

bool private_folder::remove(const std::string &name) const {
  return unlinkat(m_folder.number(), name.c_str(), 0) == 0 || errno == ENOENT;
}

bool private_folder::rename(const std::string &from, const std::string &to) const {
  return renameat(m_folder.number(), from.c_str(), m_folder.number(), to.c_str()) == 0;
}

std::vector<private_folder::item> private_folder::list() const {
  std::vector<item> found;
  file again = open_in(m_folder, ".", O_RDONLY | O_DIRECTORY);
  const std::unique_ptr<DIR, int (*)(DIR *)> listing(again ? fdopendir(again.number()) : nullptr,
                                                     closedir);
  if (!listing) return found;
  again.release();
  while (const dirent *next = readdir(listing.get()))
    if (struct stat status{};
        fstatat(m_folder.number(), next->d_name, &status, AT_SYMLINK_NOFOLLOW) == 0)
      found.push_back({next->d_name, facts_in(status)});
  return found;
}

} // namespace sheaf
