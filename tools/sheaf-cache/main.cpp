// sheaf-cache: shows and clears the disk cache.
#include "support/cache/cache_folder.hpp"

#include <cstdio>
#include <map>
#include <stdexcept>

namespace {

using sheaf::cache::cache_folder;

constexpr const char *usage = R"(Usage: sheaf-cache [show | clear]

Programs keep the kernels that they compile at run time in a cache on disk.

  show     print where it is and what it holds (the default)
  clear    remove all that it holds; running programs are not disturbed
  --help   show this text

SHEAF_CACHE_DIR moves the cache, and SHEAF_CACHE_SIZE limits it.
)";

struct tally {
  std::size_t entries = 0;
  std::uint64_t bytes = 0;

  void print(const std::string &label) const {
    std::printf("%-12s %zu %s, %.1f MiB\n", (label + ':').c_str(), entries,
                entries == 1 ? "entry" : "entries", double(bytes) / (1 << 20));
  }
};

void show(const cache_folder &folder, std::uint64_t limit) {
  std::printf("%-12s %s\n", "Folder:", folder.path().c_str());
  if (limit == 0)
    std::printf("%-12s 0, so nothing is cached\n", "Limit:");
  else
    std::printf("%-12s %.1f MiB\n", "Limit:", double(limit) / (1 << 20));
  if (folder.is_open() && !folder.is_writable())
    std::puts("It is read-only, so nothing new is cached.");

  tally total;
  std::map<std::string, tally> kinds;
  for (const cache_folder::entry &entry : folder.entries())
    for (tally *count : {&total, &kinds[entry.kind()]}) {
      ++count->entries;
      count->bytes += entry.bytes;
    }
  for (const auto &[kind, count] : kinds) count.print(kind);
  total.print("Total");
}

int fail(const std::string &why) {
  std::fprintf(stderr, "sheaf-cache: %s\n", why.c_str());
  return 1;
}

} // namespace

int main(int argc, char **argv) try {
  const std::string command = argc > 1 ? argv[1] : "show";
  if (argc == 2 && (command == "--help" || command == "-h")) return std::fputs(usage, stdout) < 0;
  if (argc > 2 || (command != "show" && command != "clear")) {
    fail("unknown argument '" + std::string(argv[argc - 1]) + "'");
    std::fputs(usage, stderr);
    return 2;
  }

  const sheaf::settings &chosen = sheaf::settings::current();
  const cache_folder folder(chosen, cache_folder::if_absent::leave);
  if (!folder.problem().empty())
    return fail("cannot use " + (folder.path().empty() ? "a cache" : folder.path()) + ": " +
                folder.problem());
  if (command == "clear" && !folder.clear())
    return fail("cannot remove all that is in " + folder.path());
  show(folder, chosen.cache_bytes);
} catch (const std::invalid_argument &bad_setting) {
  return fail(bad_setting.what());
}
