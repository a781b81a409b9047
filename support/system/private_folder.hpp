// A folder that no other user can write to, so that its files may hold code.
#pragma once

#include "support/system/file.hpp"

#include <vector>

namespace sheaf {

/// Names the process's user, and is fit for a file's name.
std::string user_identity();

class private_folder {
public:
  /// `update` creates a file that is missing, and `create` refuses one that exists.
  enum class mode { read, update, create };

  struct item {
    std::string name;
    file_facts facts;
  };

  private_folder() = default;
  /// `creates` also makes the folders above. Without it, a missing folder is closed but no problem.
  private_folder(std::string path, bool creates);

  /// If false, every call below fails.
  bool is_open() const { return static_cast<bool>(m_folder); }
  /// Why the folder is not open.
  const std::string &problem() const { return m_problem; }
  bool is_writable() const;

  /// Follows no link. Closed on failure.
  file open(const std::string &name, mode how) const;
  /// Whether the file is gone, which it may have been before.
  bool remove(const std::string &name) const;
  /// Replaces `to` in one step.
  bool rename(const std::string &from, const std::string &to) const;
  std::vector<item> list() const;

private:
  std::string m_path;
  std::string m_problem;
  file m_folder;
};

} // namespace sheaf
