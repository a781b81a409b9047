// The disk cache's files.
//
//   v1-USER/            Only its owner may write here, since entries are code that will run.
//     KIND-DIGEST       An entry: its format, a checksum, its whole key, and its bytes.
//     code-DIGEST       Bare bytes, which a program maps and a profiler reads.
//     incoming          The entry being written, until it is renamed.
//     ledger            At least the room that the entries take. Writers add to it, and list the
//                       folder only when it passes the limit. Locks are on single bytes of this
//                       file, so that none outlives its process and none needs deleting.
//
// Readers take no lock. Nothing is synced: the checksum finds what a power cut has torn.
#pragma once

#include "support/cache/cache.hpp"
#include "support/settings.hpp"
#include "support/system/private_folder.hpp"

#include <chrono>
#include <optional>
#include <vector>

namespace sheaf::cache {

/// Holds one byte of the ledger against other threads and processes, if the lock is free in time.
class cache_lock {
public:
  cache_lock(file ledger, std::uint64_t byte, std::chrono::seconds patience);
  cache_lock(const cache_lock &) = delete;
  cache_lock &operator=(const cache_lock &) = delete;
  ~cache_lock();

  const file &ledger() const { return m_ledger; }

private:
  file m_ledger;
  std::uint64_t m_byte;
};

/// Opened anew for each use, so that anybody may delete the folder at any time.
class cache_folder {
public:
  enum class if_absent { create, leave };

  struct entry {
    std::string name;
    /// Rounded up to blocks.
    std::uint64_t bytes;
    decltype(file_facts::changed) last_use;

    std::string kind() const { return name.substr(0, name.find('-')); }
  };

  cache_folder(const settings &chosen, if_absent action);

  /// If false, every call below does nothing.
  bool is_open() const { return m_folder.is_open(); }
  /// Why the folder is not open. Empty if the folder merely does not exist yet.
  const std::string &problem() const { return m_problem; }
  const std::string &path() const { return m_path; }
  bool is_writable() const { return m_folder.is_writable(); }

  /// Nothing if the entry is absent or damaged.
  std::optional<std::string> read(const cache_key &key) const;
  /// Makes room first. A failure leaves the folder as it was, or emptier.
  void write(const cache_key &key, std::string_view bytes) const;
  /// A file that holds just `bytes`, open for reading. Closed if it cannot be had.
  file file_with(std::string_view kind, std::string_view bytes) const;
  cache_lock lock_for_building(const cache_key &key) const;

  /// The least recently used entry comes first.
  std::vector<entry> entries() const;
  /// False if an entry could not be removed.
  bool clear() const;

private:
  cache_lock lock_for_writing() const;
  void write_file(const std::string &name, std::string_view content) const;
  /// Returns the room that is still taken.
  std::uint64_t evict(std::uint64_t if_above, std::uint64_t down_to) const;

  std::uint64_t m_limit;
  std::string m_path;
  std::string m_problem;
  private_folder m_folder;
};

} // namespace sheaf::cache
