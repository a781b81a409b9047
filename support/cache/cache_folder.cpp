#include "support/cache/cache_folder.hpp"

#include "support/rounding.hpp"
#include "support/system/environment.hpp"

#include <algorithm>
#include <thread>

namespace sheaf::cache {
namespace {

using namespace std::chrono_literals;
using mode = private_folder::mode;

constexpr std::string_view folder_prefix = "/v1-";
constexpr std::string_view entry_format = "sheaf cache 1\n";
constexpr const char *ledger_name = "ledger";
constexpr const char *incoming_name = "incoming";

constexpr std::uint64_t block_bytes = 4096;
/// A use is recorded only if the last use is older than this, so that most reads write nothing.
constexpr std::chrono::minutes use_granule = 10min;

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

void note_use(const file &stored, const file_facts &facts) {
  if (facts.changed < std::chrono::system_clock::now() - use_granule) stored.touch();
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

} // namespace

cache_lock::cache_lock(file ledger, std::uint64_t byte, std::chrono::seconds patience)
    : m_ledger(std::move(ledger)), m_byte(byte) {
  // Polls, because a blocking lock can be given up only through a signal.
  const auto deadline = std::chrono::steady_clock::now() + patience;
  for (std::chrono::microseconds pause = 100us;
       m_ledger && m_ledger.try_lock(m_byte) == file::locking::busy &&
       std::chrono::steady_clock::now() < deadline;
       pause = std::min<std::chrono::microseconds>(pause * 3 / 2, 20ms))
    std::this_thread::sleep_for(pause);
}

// Closing is not enough if another thread has forked meanwhile.
cache_lock::~cache_lock() {
  if (m_ledger) m_ledger.unlock(m_byte);
}

cache_folder::cache_folder(const settings &chosen, if_absent action) : m_limit(chosen.cache_bytes) {
  if (is_privileged()) {
    m_problem = "the program has more privileges than its user";
    return;
  }
  m_path = chosen.cache_directory;
  if (m_path.empty()) {
    const std::string caches = folder_for_caches(chosen.home);
    if (caches.empty()) {
      m_problem = "the user has no home folder, and SHEAF_CACHE_DIR is not set";
      return;
    }
    m_path = caches + "/sheaf";
  }
  (m_path += folder_prefix) += user_identity();
  m_folder = private_folder(m_path, action == if_absent::create);
  m_problem = m_folder.problem();
}

cache_lock cache_folder::lock_for_building(const cache_key &key) const {
  return {m_folder.open(ledger_name, mode::update), 1 + (digest_of(name_of(key))[0] >> 2),
          patience_for_builder};
}

cache_lock cache_folder::lock_for_writing() const {
  return {m_folder.open(ledger_name, mode::update), 0, patience_for_writer};
}

std::optional<std::string> cache_folder::read(const cache_key &key) const {
  const file stored = m_folder.open(name_of(key), mode::read);
  if (!stored) return std::nullopt;
  const file_facts facts = stored.facts();
  if (facts.bytes > m_limit) return std::nullopt;

  std::string bytes = stored.read(facts.bytes);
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
    file stored = m_folder.open(name, mode::read);
    if (!stored || stored.read(bytes.size() + 1) != bytes) return file();
    note_use(stored, stored.facts());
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

  m_folder.remove(incoming_name);
  if (const file incoming = m_folder.open(incoming_name, mode::create);
      incoming && (!incoming.write(content) || !m_folder.rename(incoming_name, name)))
    m_folder.remove(incoming_name);
}

std::vector<cache_folder::entry> cache_folder::entries() const {
  std::vector<entry> found;
  for (const auto &[name, facts] : m_folder.list())
    if (name.find('-') != name.npos)
      found.push_back({name, round_up(facts.bytes, block_bytes), facts.changed});
  std::ranges::sort(found, {}, &entry::last_use);
  return found;
}

std::uint64_t cache_folder::evict(std::uint64_t if_above, std::uint64_t down_to) const {
  const std::vector<entry> all = entries();
  std::uint64_t taken = 0;
  for (const entry &each : all) taken += each.bytes;
  if (taken <= if_above) return taken;
  for (auto next = all.begin(); next != all.end() && taken > down_to; ++next)
    if (m_folder.remove(next->name)) taken -= next->bytes;
  return taken;
}

bool cache_folder::clear() const {
  const cache_lock lock = lock_for_writing();
  bool is_empty = true;
  for (const entry &each : entries())
    if (!m_folder.remove(each.name)) is_empty = false;
  m_folder.remove(incoming_name);
  if (is_empty) write_ledger(lock.ledger(), 0);
  return is_empty;
}

} // namespace sheaf::cache
