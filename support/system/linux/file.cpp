#include "support/system/file.hpp"

#include "support/system/huge_pages.hpp"
#include "support/system/linux/file_status.hpp"

#include <cerrno>
#include <memory>

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

namespace sheaf {
namespace {

bool write_all(int number, std::string_view bytes) {
  for (std::size_t done = 0; done < bytes.size();) {
    const ssize_t count = write(number, bytes.data() + done, bytes.size() - done);
    if (count == 0 || (count < 0 && errno != EINTR)) return false;
    if (count > 0) done += count;
  }
  return true;
}

bool set_lock(int number, std::uint64_t byte, short type) {
  flock range{};
  range.l_type = type;
  range.l_start = static_cast<off_t>(byte);
  range.l_len = 1;
  return fcntl(number, F_OFD_SETLK, &range) == 0;
}

int flags_for(file::mode how) {
  if (how == file::mode::read) return O_RDONLY;
  return O_WRONLY | O_CREAT | (how == file::mode::append ? O_APPEND : O_TRUNC);
}

} // namespace

std::error_code last_system_error() { return {errno, std::generic_category()}; }

std::optional<file_facts> facts_of(const std::string &path) {
  struct stat status{};
  return stat(path.c_str(), &status) == 0 ? std::optional(facts_in(status)) : std::nullopt;
}

file::file(int number) : m_number(number) {
  if (number < 0 || number > STDERR_FILENO) return;
  m_number = fcntl(number, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  close(number);
}

file::file(const std::string &path, mode how)
    : file(open(path.c_str(), flags_for(how) | O_CLOEXEC, 0666)) {}

file::~file() {
  if (m_number >= 0) close(m_number);
}

file_facts file::facts() const { return facts_in(status_of(*this)); }

void file::touch() const { futimens(m_number, nullptr); }

std::string file::read(std::size_t most) const {
  std::string bytes;
  bytes.reserve(most);
  // Faulting in small pages would take longer than reading a precompiled header does.
  void *first = bytes.data();
  if (std::size_t room = most; std::align(huge_page_bytes, 4 * huge_page_bytes, first, room))
    madvise(first, room / huge_page_bytes * huge_page_bytes, MADV_HUGEPAGE);
  bytes.resize(most);
  std::size_t done = 0;
  while (done < most) {
    const ssize_t count = pread(m_number, bytes.data() + done, most - done, done);
    if (count == 0 || (count < 0 && errno != EINTR)) break;
    if (count > 0) done += count;
  }
  bytes.resize(done);
  return bytes;
}

bool file::write(std::string_view bytes) const {
  if (rlimit limit{}; getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY &&
                      facts().bytes + bytes.size() > limit.rlim_cur) {
    errno = EFBIG;
    return false;
  }
  return write_all(m_number, bytes);
}

file::locking file::try_lock(std::uint64_t byte) const {
  if (set_lock(m_number, byte, F_WRLCK)) return locking::done;
  return errno == EAGAIN || errno == EACCES || errno == EINTR ? locking::busy : locking::impossible;
}

void file::unlock(std::uint64_t byte) const { set_lock(m_number, byte, F_UNLCK); }

void write_to_standard_error(std::string_view text) noexcept { write_all(STDERR_FILENO, text); }

} // namespace sheaf
