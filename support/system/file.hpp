// An open file that is safe to hold inside somebody else's program. Paths are in UTF-8 on Windows.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

namespace sheaf {

/// Why the calling thread's last call of the system failed.
std::error_code last_system_error();

struct file_facts {
  std::uint64_t bytes = 0;
  std::chrono::sys_time<std::chrono::nanoseconds> changed;
};

/// Nothing if there is no such file.
std::optional<file_facts> facts_of(const std::string &path);

class file {
public:
  /// `append` and `replace` create a file that is missing.
  enum class mode { read, append, replace };
  enum class locking { done, busy, impossible };

  file() = default;
  /// Takes the descriptor or handle that a call has returned, and keeps the error if that failed. A
  /// descriptor moves off the numbers 0 to 2, where it would get the output of a program that has
  /// closed them.
  explicit file(int number);
  /// Closed on failure. Child processes do not inherit the file.
  file(const std::string &path, mode how);
  file(file &&other) noexcept : m_number(other.release()) {}
  file &operator=(file &&other) noexcept {
    std::swap(m_number, other.m_number);
    return *this;
  }
  ~file();

  explicit operator bool() const { return m_number != -1; }
  int number() const { return m_number; }
  int release() { return std::exchange(m_number, -1); }

  /// All zero on failure.
  file_facts facts() const;
  /// Makes the present the time of the last change.
  void touch() const;
  /// The file's first bytes: fewer than `most` at the file's end, and on failure.
  std::string read(std::size_t most) const;
  /// Raises no SIGXFSZ and allocates nothing. `read` does not move the place where `write` writes.
  bool write(std::string_view bytes) const;

  /// Holds one byte, which need not exist, against every other `file` of any process.
  locking try_lock(std::uint64_t byte) const;
  void unlock(std::uint64_t byte) const;

private:
  int m_number = -1;
};

/// Takes no lock and allocates nothing, so a signal handler may call it.
void write_to_standard_error(std::string_view text) noexcept;

} // namespace sheaf
