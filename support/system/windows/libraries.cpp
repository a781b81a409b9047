#include "support/system/libraries.hpp"

#include "support/system/environment.hpp"
#include "support/system/windows/win32.hpp"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <stdexcept>
#include <vector>

#include <psapi.h>

namespace sheaf {
namespace {

/// Plain data, so that a static object's destructor may still open a library.
thread_local char t_last_error[1024];

template <class T> T read_at(const char *image, std::size_t offset) {
  T value;
  std::memcpy(&value, image + offset, sizeof value);
  return value;
}

bool is_path(const std::string &file) { return find_separator(file) != file.npos; }

std::wstring name_for_loader(const std::string &file) {
  return to_utf16(is_path(file) ? absolute_path(file) : file);
}

/// A name is sought beside the program, in the system's folders and then in PATH, but never in the
/// working directory, where anybody may have left a DLL.
HMODULE load(const std::string &file) {
  if (is_path(file))
    return LoadLibraryExW(name_for_loader(file).c_str(), nullptr, LOAD_WITH_ALTERED_SEARCH_PATH);
  const std::wstring name = to_utf16(file);
  if (const HMODULE found = LoadLibraryExW(name.c_str(), nullptr, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS))
    return found;
  const DWORD cause = GetLastError();
  const std::wstring folders = to_utf16(environment_variable("PATH").value_or(""));
  const std::wstring path = read_wide_text([&](wchar_t *buffer, DWORD size) {
    return folders.empty()
               ? 0
               : SearchPathW(folders.c_str(), name.c_str(), nullptr, size, buffer, nullptr);
  });
  SetLastError(cause);
  return path.empty() ? nullptr
                      : LoadLibraryExW(path.c_str(), nullptr, LOAD_WITH_ALTERED_SEARCH_PATH);
}

/// A DLL cannot be deleted while it is loaded, so a process leaves its last copies behind.
void remove_old_copies(const std::wstring &folder) {
  WIN32_FIND_DATAW next;
  const HANDLE search = FindFirstFileW((folder + L"sheaf-library-*.dll").c_str(), &next);
  if (search == INVALID_HANDLE_VALUE) return;
  do DeleteFileW((folder + next.cFileName).c_str());
  while (FindNextFileW(search, &next));
  FindClose(search);
}

} // namespace

bool is_library_for_this_system(std::string_view file) { return file.ends_with(".dll"); }

void *open_library(const std::string &file, binding) {
  // A damaged DLL must give an error, and no dialogue box.
  DWORD mode_before = 0;
  SetThreadErrorMode(SEM_FAILCRITICALERRORS, &mode_before);
  const HMODULE library = load(file);
  if (!library) {
    const std::error_code cause = last_system_error();
    const std::string reason = cause.value() == ERROR_BAD_EXE_FORMAT
                                   ? file + " is no DLL for this processor"
                                   : file + ": " + cause.message();
    t_last_error[reason.copy(t_last_error, sizeof t_last_error - 1)] = '\0';
  }
  SetThreadErrorMode(mode_before, nullptr);
  return library;
}

std::string last_library_error() { return t_last_error; }

void *open_library_privately(const std::string &) { return nullptr; }

void close_library(void *library) { FreeLibrary(static_cast<HMODULE>(library)); }

bool is_library_loaded(const std::string &file) {
  return GetModuleHandleW(name_for_loader(file).c_str()) != nullptr;
}

void *find_symbol(void *library, const char *name) noexcept {
  return reinterpret_cast<void *>(GetProcAddress(static_cast<HMODULE>(library), name));
}

bool process_exports(const char *symbol) {
  std::vector<HMODULE> modules;
  for (DWORD bytes = 256 * sizeof(HMODULE); bytes != modules.size() * sizeof(HMODULE);) {
    modules.resize(bytes / sizeof(HMODULE));
    if (!EnumProcessModules(GetCurrentProcess(), modules.data(), bytes, &bytes)) return false;
  }
  return std::ranges::any_of(modules, [&](HMODULE each) { return find_symbol(each, symbol); });
}

std::string library_file_at(const void *address) {
  HMODULE library = nullptr;
  if (!GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS |
                              GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT,
                          static_cast<const wchar_t *>(address), &library))
    return {};
  return to_utf8(read_wide_text(
      [&](wchar_t *buffer, DWORD size) { return GetModuleFileNameW(library, buffer, size); }));
}

std::size_t size_of_library(const char *image) {
  const auto require = [](bool holds) {
    if (!holds) throw std::invalid_argument("a 64-bit DLL");
  };
  require(image && std::strncmp(image, "MZ", 2) == 0);
  const std::size_t start = read_at<IMAGE_DOS_HEADER>(image, 0).e_lfanew;
  const auto headers = read_at<IMAGE_NT_HEADERS64>(image, start);
  require(headers.Signature == IMAGE_NT_SIGNATURE &&
          headers.OptionalHeader.Magic == IMAGE_NT_OPTIONAL_HDR64_MAGIC);
  const std::size_t sections = start + offsetof(IMAGE_NT_HEADERS64, OptionalHeader) +
                               headers.FileHeader.SizeOfOptionalHeader;
  std::size_t end = headers.OptionalHeader.SizeOfHeaders;
  for (std::size_t i = 0; i < headers.FileHeader.NumberOfSections; ++i) {
    const auto section =
        read_at<IMAGE_SECTION_HEADER>(image, sections + i * IMAGE_SIZEOF_SECTION_HEADER);
    end = std::max(end, std::size_t{section.PointerToRawData} + section.SizeOfRawData);
  }
  return end;
}

// Windows loads only files on disk, and only those that nobody has open for writing. Holding the
// copy open for reading keeps other processes from removing it.
library_copy::library_copy(std::string_view bytes) {
  static std::atomic<unsigned> count;
  const std::wstring folder =
      read_wide_text([](wchar_t *buffer, DWORD size) { return GetTempPathW(size, buffer); });
  remove_old_copies(folder);
  m_path = to_utf8(folder) + "sheaf-library-" + std::to_string(GetCurrentProcessId()) + '-' +
           std::to_string(count++) + ".dll";
  const std::wstring path = system_path(m_path);
  const file written = own_handle(CreateFileW(path.c_str(), GENERIC_WRITE, FILE_SHARE_READ, nullptr,
                                              CREATE_NEW, FILE_ATTRIBUTE_TEMPORARY, nullptr));
  if (written && written.write(bytes))
    m_file = own_handle(CreateFileW(path.c_str(), GENERIC_READ, FILE_SHARE_READ | FILE_SHARE_WRITE,
                                    nullptr, OPEN_EXISTING, 0, nullptr));
  if (!m_file) throw std::system_error(last_system_error());
}

} // namespace sheaf
