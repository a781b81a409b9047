// Shared libraries that are opened at run time.
#pragma once

#include "support/system/file.hpp"

#include <string>
#include <string_view>

namespace sheaf {

/// Whether `file` is named as this system's libraries are: `.dll` is for Windows, and only that.
bool is_library_for_this_system(std::string_view file);

inline const char *library_for_this_system(const char *on_linux, const char *on_windows) {
  return is_library_for_this_system(on_linux) ? on_linux : on_windows;
}

/// When a library's own references are looked up, where the system gives a choice.
enum class binding : bool { lazy, now };

/// `file` is a path, or a name to search for. Null on failure.
void *open_library(const std::string &file, binding when = binding::lazy);
/// Why this thread's last `open_library` failed. Names the file.
std::string last_library_error();
/// Opens a copy whose variables the program does not share, and which sees only other such copies.
/// Null if that cannot be done.
void *open_library_privately(const std::string &file);
void close_library(void *library);
bool is_library_loaded(const std::string &file);

/// Null if there is no such symbol.
void *find_symbol(void *library, const char *name) noexcept;
bool process_exports(const char *symbol);

/// The file that `address` was loaded from.
std::string library_file_at(const void *address);

/// The size of the library's file that starts at `image`, from its headers. Throws
/// std::invalid_argument, with the kind of file that it must be.
std::size_t size_of_library(const char *image);

/// A library's bytes under a temporary path of their own. The loader
/// knows a library by its path, so keep this object while the library is loaded.
class library_copy {
public:
  /// Throws std::system_error.
  explicit library_copy(std::string_view bytes);

  const std::string &path() const { return m_path; }

private:
  file m_file;
  std::string m_path;
};

} // namespace sheaf
