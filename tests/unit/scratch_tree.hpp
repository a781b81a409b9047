#pragma once

#include <filesystem>
#include <fstream>

#include <unistd.h>

/// A temporary folder that stands in for a part of /sys. One at a time.
class scratch_tree {
public:
  scratch_tree() = default;
  scratch_tree(const scratch_tree &) = delete;
  scratch_tree &operator=(const scratch_tree &) = delete;
  ~scratch_tree() { std::filesystem::remove_all(m_root); }

  std::string root() const { return m_root; }
  void write(const std::string &path, const std::string &text) const {
    std::filesystem::create_directories((m_root / path).parent_path());
    std::ofstream(m_root / path) << text << '\n';
  }

private:
  std::filesystem::path m_root =
      std::filesystem::temp_directory_path() / ("sheaf-sys-" + std::to_string(getpid()));
};
