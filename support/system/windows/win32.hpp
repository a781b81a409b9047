// The Windows API, for Windows 10, and the conversions that it needs.
#pragma once

#define WIN32_LEAN_AND_MEAN
#undef _WIN32_WINNT
#define _WIN32_WINNT 0x0a00 // NOLINT(bugprone-reserved-identifier)

#include "support/system/file.hpp"

#include <string>
#include <string_view>

#include <windows.h>

namespace sheaf {

std::wstring to_utf16(std::string_view text);
std::string to_utf8(std::wstring_view text);

/// Calls `fill(buffer, size)` until the text fits. `fill` returns the text's length if it does, and
/// otherwise `size` or more.
template <class Fill> std::wstring read_wide_text(Fill fill) {
  for (std::wstring text(MAX_PATH, L'\0');; text.resize(2 * text.size()))
    if (const DWORD length = fill(text.data(), static_cast<DWORD>(text.size()));
        length < text.size())
      return text.substr(0, length);
}

/// Absolute, and in the form that may be longer than MAX_PATH.
std::wstring system_path(const std::string &path);

/// Handles have only 32 significant bits.
inline HANDLE handle_of(const file &open) { return LongToHandle(open.number()); }
inline file own_handle(HANDLE handle) { return file(handle ? HandleToLong(handle) : -1); }

/// Others may read, write, rename and delete the file meanwhile, as on Linux.
file open_shared(const std::string &path, DWORD access, DWORD disposition, DWORD flags = 0);

file_facts facts_in(DWORD size_high, DWORD size_low, FILETIME written);

/// A function that not every Windows has, or that has no import library. Null if it is missing.
/// Call it as this DLL loads. Later it would wait for the loader's lock, whose holder may be a
/// DLL's static object that waits for the caller.
template <class Signature> Signature *system_function(const wchar_t *library, const char *name) {
  return reinterpret_cast<Signature *>(
      reinterpret_cast<void (*)()>(GetProcAddress(GetModuleHandleW(library), name)));
}

} // namespace sheaf
