#include "support/cache/cache_folder.hpp"

#include "support/rounding.hpp"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <ctime>
#include <memory>
#include <thread>

#include <dirent.h>
#include <fcntl.h>
#include <sys/auxv.h>
#include <unistd.h>

namespace sheaf::cache {
namespace {

using namespace std::chrono_literals;

constexpr std::string_view folder_prefix = "/v1-";
constexpr std::string_view entry_format = "sheaf cache 1\n";
constexpr const char *ledger_name = "ledger";
constexpr const char *incoming_name = "incoming";

constexpr std::uint64_t block_bytes = 4096;
/// A use is recorded only if the last use is older than this, so that most reads write nothing.
constexpr std::time_t use_granule_seconds = 600;

// A lock's holder may be stopped, as in a debugger. The others then go on without the lock.
constexpr std::chrono::seconds patience_for_builder = 60s;
constexpr std::chrono::seconds patience_for_writer = 10s;

template <class Words> std::string bytes_of(const Words &words) {
  return {reinterpret_cast<const char *>(&words), sizeof words};
}

std::string name_of(const cache_key &key) {
  std::string name = key.kind() + '-';
  for (const std::uint64_t word : digest_of(key.text()))
    for (int shift = 60; shift >= 0; shift -= 4) name += "0123456789abcdef"[word >> shift & 15];
  return name;
}

std::string header_of(const cache_key &key, const digest &checksum) {
  return std::string(entry_format) + bytes_of(checksum) + bytes_of(key.text().size()) + key.text();
}

void note_use(const file &stored, const struct stat &facts) {
  if (std::time(nullptr) - facts.st_mtime > use_granule_seconds) futimens(stored.number(), nullptr);
}

/// The ledger holds a number and its complement.
std::optional<std::uint64_t> read_ledger(const file &ledger) {
  std::uint64_t words[2]{};
  ledger.read(sizeof words).copy(reinterpret_cast<char *>(words), sizeof words);
  return words[0] == ~words[1] ? std::optional(words[0]) : std::nullopt;
}

bool write_ledger(const file &ledger, std::uint64_t bytes) {
  return ledger.write(bytes_of(std::array{bytes, ~bytes}));
}

std::string home_of_user(const settings &chosen) {
  // Under sudo, HOME may still be the user's, who could not use a .cache that root had made.
  struct stat facts{};
  if (!chosen.home.empty() &&
      (geteuid() != 0 || stat(chosen.home.c_str(), &facts) != 0 || facts.st_uid == 0))
    return chosen.home;
  return home_folder_of({});
}

/// Leaves `errno` as the last attempt set it.
bool make_folders(const std::string &path) {
  const auto make = [&] { return mkdir(path.c_str(), S_IRWXU) == 0 || errno == EEXIST; };
  if (make()) return true;
  const std::size_t slash = path.rfind('/');
  return errno == ENOENT && slash != 0 && slash != path.npos &&
         make_folders(path.substr(0, slash)) && make();
}

} // namespace

cache_lock::cache_lock(file ledger, std::uint64_t byte, std::chrono::seconds patience)
    : m_ledger(std::move(ledger)), m_byte(byte) {
  // Polls, because a blocking lock can be given up only through a signal.
  const auto deadline = std::chrono::steady_clock::now() + patience;
  for (std::chrono::microseconds pause = 100us;
       m_ledger && !set(F_WRLCK) && (errno == EAGAIN || errno == EACCES || errno == EINTR) &&
       std::chrono::steady_clock::now() < deadline;
       pause = std::min<std::chrono::microseconds>(pause * 3 / 2, 20ms))
    std::this_thread::sleep_for(pause);
}

// Closing is not enough if another thread has forked meanwhile.
cache_lock::~cache_lock() {
  if (m_ledger) set(F_UNLCK);
}

bool cache_lock::set(short type) const {
  flock range{};
  range.l_type = type;
  range.l_start = static_cast<off_t>(m_byte);
  range.l_len = 1;
  return fcntl(m_ledger.number(), F_OFD_SETLK, &range) == 0;
}

cache_folder::cache_folder(const settings &chosen, if_absent action) : m_limit(chosen.cache_bytes) {
  if (getauxval(AT_SECURE) != 0) {
    m_problem = "the program has more privileges than its user";
    return;
  }
  m_path = chosen.cache_directory;
  if (m_path.empty()) {
    const std::string home = home_of_user(chosen);
    if (home.empty()) {
      m_problem = "the user has no home folder, and SHEAF_CACHE_DIR is not set";
      return;
    }
    m_path = home + "/.cache/sheaf";
  }
  (m_path += folder_prefix) += std::to_string(geteuid());

  const auto open_folder = [&] {
    return open(m_path.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
  };
  int number = open_folder();
  if (number < 0 && errno == ENOENT) {
    if (action == if_absent::leave) return;
    if (make_folders(m_path)) number = open_folder();
  }
  file folder(number);
  if (!folder)
    m_problem = describe_errno(errno);
  else if (folder.status().st_uid != geteuid())
    m_problem = "it belongs to another user";
  else if ((folder.status().st_mode & (S_IWGRP | S_IWOTH)) != 0)
    m_problem = "other users may write to it";
  else
    m_folder = std::move(folder);
}

file cache_folder::open_file(const std::string &name, int flags) const {
  return file(openat(m_folder.number(), name.c_str(), flags | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK,
                     S_IRUSR | S_IWUSR));
}

cache_lock cache_folder::lock_for_building(const cache_key &key) const {
  return {open_file(ledger_name, O_RDWR | O_CREAT), 1 + (digest_of(name_of(key))[0] >> 2),
          patience_for_builder};
}

cache_lock cache_folder::lock_for_writing() const {
  return {open_file(ledger_name, O_RDWR | O_CREAT), 0, patience_for_writer};
}

std::optional<std::string> cache_folder::read(const cache_key &key) const {
  const file stored = open_file(name_of(key), O_RDONLY);
  if (!stored) return std::nullopt;
  const struct stat facts = stored.status();
  if (static_cast<std::uint64_t>(facts.st_size) > m_limit) return std::nullopt;

  std::string bytes = stored.read(facts.st_size);
  const std::size_t header_bytes = header_of(key, {}).size();
  if (bytes.size() <= header_bytes ||
      !bytes.starts_with(header_of(key, digest_of(std::string_view(bytes).substr(header_bytes)))))
    return std::nullopt;
  note_use(stored, facts);
  bytes.erase(0, header_bytes);
  return bytes;
}

void cache_folder::write(const cache_key &key, std::string_view bytes) const {
  write_file(name_of(key), header_of(key, digest_of(bytes)).append(bytes));
}

file cache_folder::file_with(std::string_view kind, std::string_view bytes) const {
  const std::string name = name_of(cache_key(kind).add(digest_of(bytes)));
  const auto open_if_whole = [&] {
    file stored = open_file(name, O_RDONLY);
    if (!stored || stored.read(bytes.size() + 1) != bytes) return file();
    note_use(stored, stored.status());
    return stored;
  };
  if (file stored = open_if_whole()) return stored;
  // A profiler loses the file that one process has mapped if another replaces it.
  const cache_lock lock = lock_for_building(cache_key(kind).add(name));
  if (file stored = open_if_whole()) return stored;
  write_file(name, bytes);
  return open_if_whole();
}

void cache_folder::write_file(const std::string &name, std::string_view content) const {
  const std::uint64_t room = round_up(content.size(), block_bytes);
  if (room > m_limit) return;

  const cache_lock lock = lock_for_writing();
  if (!lock.ledger()) return;
  const std::uint64_t most = m_limit - room;
  std::uint64_t taken = read_ledger(lock.ledger()).value_or(UINT64_MAX);
  // Frees a quarter, so that many writes share one listing.
  if (taken > most) taken = evict(most / 8 * 7, most / 4 * 3);
  // The ledger comes first: a writer that is killed must not leave it too low.
  if (!write_ledger(lock.ledger(), taken + room)) return;

  const int folder = m_folder.number();
  unlinkat(folder, incoming_name, 0);
  if (const file incoming = open_file(incoming_name, O_WRONLY | O_CREAT | O_EXCL);
      incoming &&
      (!incoming.write(content) || renameat(folder, incoming_name, folder, name.c_str()) != 0))
    unlinkat(folder, incoming_name, 0);
}

std::vector<cache_folder::entry> cache_folder::entries() const {
  std::vector<entry> found;
  file again = open_file(".", O_RDONLY | O_DIRECTORY);
  const std::unique_ptr<DIR, int (*)(DIR *)> listing(again ? fdopendir(again.number()) : nullptr,
                                                     closedir);
  if (!listing) return found;
  again.release();
  while (const dirent *item = readdir(listing.get())) {
    struct stat facts{};
    if (std::strchr(item->d_name, '-') &&
        fstatat(m_folder.number(), item->d_name, &facts, AT_SYMLINK_NOFOLLOW) == 0)
      found.push_back({item->d_name, round_up(facts.st_size, block_bytes), facts.st_mtim});
  }
  std::ranges::sort(found, {}, [](const entry &each) {
    return std::pair(each.last_use.tv_sec, each.last_use.tv_nsec);
  });
  return found;
}

std::uint64_t cache_folder::evict(std::uint64_t if_above, std::uint64_t down_to) const {
  const std::vector<entry> all = entries();
  std::uint64_t taken = 0;
  for (const entry &each : all) taken += each.bytes;
  if (taken <= if_above) return taken;
  for (auto next = all.begin(); next != all.end() && taken > down_to; ++next)
    if (unlinkat(m_folder.number(), next->name.c_str(), 0) == 0) taken -= next->bytes;
  return taken;
}

bool cache_folder::clear() const {
  const cache_lock lock = lock_for_writing();
  bool is_empty = true;
  for (const entry &each : entries())
    if (unlinkat(m_folder.number(), each.name.c_str(), 0) != 0 && errno != ENOENT) is_empty = false;
  unlinkat(m_folder.number(), incoming_name, 0);
  if (is_empty) write_ledger(lock.ledger(), 0);
  return is_empty;
}

} // namespace sheaf::cache
