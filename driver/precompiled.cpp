// An entry holds three fields, with a null between them: the files that clang read, their stamps,
// and the precompiled header. Clang gets the header as a file in memory, which no eviction can
// touch.
#include "driver/precompiled.hpp"

#include "driver/clang_command.hpp"
#include "driver/preamble.hpp"
#include "driver/process.hpp"
#include "support/cache/cache.hpp"
#include "support/system/file.hpp"

#include <algorithm>
#include <cstdlib>
#include <ctime>
#include <set>

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>

namespace sheaf::driver {
namespace {

namespace fs = std::filesystem;

constexpr std::uint64_t entry_version = 1;
constexpr std::string_view seen_once = "seen once";
/// The cache must have room for a few headers.
constexpr std::uint64_t least_cache_bytes = std::uint64_t{128} << 20;

/// Reads only the cache's settings. The others concern programs, not the compiler.
settings cache_settings() {
  return settings::parse([](const char *name) {
    const std::string_view which = name;
    const bool matters =
        which.starts_with("SHEAF_CACHE_") || which == "XDG_CACHE_HOME" || which == "HOME";
    return matters ? secure_getenv(name) : nullptr;
  });
}

/// A file in memory, whose descriptor clang inherits.
class memory_file : public file {
public:
  memory_file() : file(memfd_create("precompiled", 0)) { fcntl(number(), F_SETFD, 0); }
  std::string path() const { return "/proc/self/fd/" + std::to_string(number()); }
  std::string contents() const { return read(facts().bytes); }
};

/// Adds what can change the way that `headers` are found or read: the compiler, the system's
/// folders, and whatever in the user's folders is named like a part of a header's path.
arguments with_surroundings(arguments headers, const preamble &wanted, const fs::path &root) {
  std::set<fs::path> names;
  for (const fs::path header : headers) names.insert(header.begin(), header.end());
  std::set<std::string> lookalikes;
  std::error_code ignored;
  for (const std::string &folder : wanted.folders)
    for (const fs::directory_entry &each : fs::directory_iterator(folder, ignored))
      if (names.contains(each.path().filename())) lookalikes.insert(each.path());

  headers.insert(headers.end(), lookalikes.begin(), lookalikes.end());
  headers.insert(headers.end(), {find_clang(), root / "lib" / "sheaf" / "frontend.so",
                                 "/usr/include", "/usr/include/c++", "/usr/local/include"});
  return headers;
}

struct stamps {
  std::string text;
  timespec newest{};

  explicit stamps(const arguments &files) {
    for (const std::string &file : files) {
      struct stat facts{};
      stat(file.c_str(), &facts);
      const timespec changed = facts.st_ctim;
      text += std::to_string(facts.st_size) + ' ' + std::to_string(changed.tv_sec) + '.' +
              std::to_string(changed.tv_nsec) + '\n';
      if (is_older_than(changed)) newest = changed;
    }
  }

  bool is_older_than(const timespec &time) const {
    return std::pair(newest.tv_sec, newest.tv_nsec) < std::pair(time.tv_sec, time.tv_nsec);
  }
};

class precompiler {
public:
  precompiler(const options &asked, preamble wanted, fs::path root)
      : wanted(std::move(wanted)), root(std::move(root)) {
    options header = asked;
    header.forwarded = this->wanted.flags;
    header.has_input_to_link = false;
    header.syntax_only = false;
    header.lowering = {};
    header.devices = {};
    command = clang_command(header, this->root);
  }

  cache::cache_key key() const {
    cache::cache_key key("header");
    key.add(entry_version).add(quote_words(command));
    for (const std::string &folder : wanted.folders)
      key.add((fs::current_path() / folder).string());
    return key;
  }

  bool load(std::string_view entry) {
    was_seen = true;
    const std::size_t end_of_list = entry.find('\0');
    if (end_of_list == std::string_view::npos) return false;
    const arguments headers = split_words(entry.substr(0, end_of_list));
    const std::string expected = stamps(with_surroundings(headers, wanted, root)).text + '\0';
    entry.remove_prefix(end_of_list + 1);
    if (!entry.starts_with(expected)) return false;
    is_ready = result.write(entry.substr(expected.size()));
    return true;
  }

  std::string build() {
    if (!was_seen) return std::string(seen_once);
    timespec start{};
    clock_gettime(CLOCK_REALTIME_COARSE, &start);
    const memory_file rule;
    arguments full = command;
    full.insert(full.end(),
                {"-fpch-instantiate-templates", "-fno-temp-file", "-o", result.path(), "-MD", "-MT",
                 "header", "-MF", rule.path(), root / "include" / "sheaf" / "precompiled.hpp"});
    // The compilation itself will say what is wrong.
    if (!run(full, messages::discard)) return "";
    is_ready = true;

    arguments headers = split_words(rule.contents());
    std::erase_if(headers, [](auto &word) { return word == "header:" || word == "\n"; });
    std::error_code ignored;
    // Make's quoting can differ from ours, and a file can change while clang reads it.
    const bool all_exist =
        std::ranges::all_of(headers, [&](auto &header) { return fs::exists(header, ignored); });
    const stamps now(with_surroundings(headers, wanted, root));
    if (!all_exist || !now.is_older_than(start)) return "";
    return quote_words(headers) + '\0' + now.text + '\0' + result.contents();
  }

  /// Leaves the file open for clang.
  void hand_over(arguments &flags) {
    if (!is_ready) return;
    flags.insert(flags.begin(), {"-include-pch", result.path()});
    result.release();
  }

private:
  preamble wanted;
  fs::path root;
  arguments command;
  memory_file result;
  bool was_seen = false;
  bool is_ready = false;
};

} // namespace

void add_precompiled_header(options &asked, const fs::path &root) {
  if (!asked.sycl || std::getenv("CCC_OVERRIDE_OPTIONS")) return;
  for (const char *more_folders : {"CPATH", "CPLUS_INCLUDE_PATH"})
    if (std::getenv(more_folders)) return;
  std::optional<preamble> wanted = find_preamble(asked.forwarded);
  if (!wanted) return;
  const settings chosen = cache_settings();
  if (chosen.cache_bytes < least_cache_bytes) return;

  precompiler header(asked, std::move(*wanted), root);
  cache::load_or_build(
      header.key(), [&](std::string_view entry) { return header.load(entry); },
      [&] { return header.build(); }, chosen);
  header.hand_over(asked.forwarded);
}

} // namespace sheaf::driver
