#include "support/system/windows/win32.hpp"

namespace sheaf {

// NOLINTBEGIN(bugprone-suspicious-stringview-data-usage): both are given the size
std::wstring to_utf16(std::string_view text) {
  const int size = static_cast<int>(text.size());
  std::wstring wide(text.size(), L'\0');
  wide.resize(size == 0 ? 0
                        : MultiByteToWideChar(CP_UTF8, 0, text.data(), size, wide.data(), size));
  return wide;
}

std::string to_utf8(std::wstring_view text) {
  const int size = static_cast<int>(text.size());
  std::string narrow(3 * text.size(), '\0');
  narrow.resize(size == 0 ? 0
                          : WideCharToMultiByte(CP_UTF8, 0, text.data(), size, narrow.data(),
                                                3 * size, nullptr, nullptr));
  return narrow;
}
// NOLINTEND(bugprone-suspicious-stringview-data-usage)

std::wstring system_path(const std::string &path) {
  const std::wstring given = to_utf16(path);
  std::wstring full = read_wide_text([&](wchar_t *buffer, DWORD size) {
    return GetFullPathNameW(given.c_str(), size, buffer, nullptr);
  });
  if (full.empty() || full.starts_with(LR"(\\?\)") || full.starts_with(LR"(\\.\)")) return full;
  return full.starts_with(LR"(\\)") ? LR"(\\?\UNC)" + full.substr(1) : LR"(\\?\)" + full;
}

file open_shared(const std::string &path, DWORD access, DWORD disposition, DWORD flags) {
  return own_handle(CreateFileW(system_path(path).c_str(), access,
                                FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr,
                                disposition, flags, nullptr));
}

file_facts facts_in(DWORD size_high, DWORD size_low, FILETIME written) {
  // A FILETIME counts tenths of microseconds since 1601.
  constexpr std::int64_t at_1970 = 116'444'736'000'000'000;
  const std::int64_t ticks = std::int64_t{written.dwHighDateTime} << 32 | written.dwLowDateTime;
  return {std::uint64_t{size_high} << 32 | size_low,
          decltype(file_facts::changed)(
              std::chrono::nanoseconds(std::max<std::int64_t>(ticks - at_1970, 0) * 100))};
}

} // namespace sheaf
