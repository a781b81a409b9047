#include "support/system/file.hpp"

#include "support/system/windows/win32.hpp"

#include <algorithm>

namespace sheaf {
namespace {

/// One call moves at most 4 GiB.
DWORD next_piece(std::size_t left) { return std::min<std::size_t>(left, std::size_t{1} << 30); }

OVERLAPPED at_offset(std::uint64_t offset) {
  OVERLAPPED place{};
  place.Offset = static_cast<DWORD>(offset);
  place.OffsetHigh = static_cast<DWORD>(offset >> 32);
  return place;
}

bool write_all(HANDLE target, std::string_view bytes) {
  for (DWORD count = 0; !bytes.empty(); bytes.remove_prefix(count))
    if (!WriteFile(target, bytes.data(), next_piece(bytes.size()), &count, nullptr) || count == 0)
      return false;
  return true;
}

/// A lock keeps others from reading its bytes, so locks lie far beyond any file's end.
OVERLAPPED place_of_lock(std::uint64_t byte) { return at_offset(byte | std::uint64_t{1} << 62); }

} // namespace

std::error_code last_system_error() {
  const DWORD cause = GetLastError();
  if (cause == ERROR_NOT_ENOUGH_MEMORY || cause == ERROR_COMMITMENT_LIMIT)
    return std::make_error_code(std::errc::not_enough_memory);
  return {static_cast<int>(cause), std::system_category()};
}

std::optional<file_facts> facts_of(const std::string &path) {
  WIN32_FILE_ATTRIBUTE_DATA found;
  if (!GetFileAttributesExW(system_path(path).c_str(), GetFileExInfoStandard, &found))
    return std::nullopt;
  return facts_in(found.nFileSizeHigh, found.nFileSizeLow, found.ftLastWriteTime);
}

file::file(int number) : m_number(number) {}

file::file(const std::string &path, mode how)
    : file(how == mode::read     ? open_shared(path, GENERIC_READ, OPEN_EXISTING)
           : how == mode::append ? open_shared(path, FILE_APPEND_DATA, OPEN_ALWAYS)
                                 : open_shared(path, GENERIC_WRITE, CREATE_ALWAYS)) {}

file::~file() {
  if (*this) CloseHandle(handle_of(*this));
}

file_facts file::facts() const {
  BY_HANDLE_FILE_INFORMATION found;
  if (!GetFileInformationByHandle(handle_of(*this), &found)) return {};
  return facts_in(found.nFileSizeHigh, found.nFileSizeLow, found.ftLastWriteTime);
}

void file::touch() const {
  const file writable =
      own_handle(ReOpenFile(handle_of(*this), FILE_WRITE_ATTRIBUTES,
                            FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, 0));
  FILETIME now;
  GetSystemTimeAsFileTime(&now);
  if (writable) SetFileTime(handle_of(writable), nullptr, nullptr, &now);
}

std::string file::read(std::size_t most) const {
  LARGE_INTEGER before{};
  if (!SetFilePointerEx(handle_of(*this), {}, &before, FILE_CURRENT)) return {};
  std::string bytes(most, '\0');
  std::size_t done = 0;
  for (DWORD count = 0; done < most; done += count)
    if (OVERLAPPED place = at_offset(done);
        !ReadFile(handle_of(*this), &bytes[done], next_piece(most - done), &count, &place) ||
        count == 0)
      break;
  SetFilePointerEx(handle_of(*this), before, nullptr, FILE_BEGIN);
  bytes.resize(done);
  return bytes;
}

bool file::write(std::string_view bytes) const { return write_all(handle_of(*this), bytes); }

file::locking file::try_lock(std::uint64_t byte) const {
  OVERLAPPED place = place_of_lock(byte);
  if (LockFileEx(handle_of(*this), LOCKFILE_EXCLUSIVE_LOCK | LOCKFILE_FAIL_IMMEDIATELY, 0, 1, 0,
                 &place))
    return locking::done;
  return GetLastError() == ERROR_LOCK_VIOLATION ? locking::busy : locking::impossible;
}

void file::unlock(std::uint64_t byte) const {
  OVERLAPPED place = place_of_lock(byte);
  UnlockFileEx(handle_of(*this), 0, 1, 0, &place);
}

void write_to_standard_error(std::string_view text) noexcept {
  write_all(GetStdHandle(STD_ERROR_HANDLE), text);
}

} // namespace sheaf
