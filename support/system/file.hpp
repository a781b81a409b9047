// A file descriptor that is safe to hold inside somebody else's program.
#pragma once

#include <string>
#include <string_view>
#include <utility>

#include <sys/stat.h>

namespace sheaf {

class file {
public:
  file() = default;
  /// Takes what a call such as `open` returned, and keeps `errno` if that failed. The descriptor
  /// moves off the numbers 0 to 2, where it would get the output of a program that has closed them.
  explicit file(int number);
  file(file &&other) noexcept : m_number(other.release()) {}
  file &operator=(file &&other) noexcept {
    std::swap(m_number, other.m_number);
    return *this;
  }
  ~file();

  explicit operator bool() const { return m_number >= 0; }
  int number() const { return m_number; }
  int release() { return std::exchange(m_number, -1); }

  /// All zero on failure.
  struct stat status() const;
  /// The file's first bytes: fewer than `most` at the file's end, and on failure.
  std::string read(std::size_t most) const;
  /// Raises no SIGXFSZ. `read` does not move the place where `write` writes.
  bool write(std::string_view bytes) const;

private:
  int m_number = -1;
};

/// The message for an `errno` value.
std::string describe_errno(int cause);

} // namespace sheaf
