#include "support/cache/cache.hpp"

#include "support/cache/cache_folder.hpp"

namespace sheaf::cache {

void load_or_build(const cache_key &key, const entry_loader &load, const entry_builder &build,
                   const settings &chosen) {
  if (chosen.cache_bytes == 0) return void(build());
  const cache_folder folder(chosen, cache_folder::if_absent::create);
  if (!folder.is_open()) return void(build());

  const auto build_and_keep = [&] {
    if (const std::string bytes = build(); !bytes.empty()) folder.write(key, bytes);
  };
  const std::optional<std::string> at_first = folder.read(key);
  if (at_first && load(*at_first)) return;

  std::optional<std::string> meanwhile;
  {
    const cache_lock lock = folder.lock_for_building(key);
    meanwhile = folder.read(key);
    if (!meanwhile || meanwhile == at_first) return build_and_keep();
  }
  // Outside the lock, so that the callers that waited load side by side.
  if (!load(*meanwhile)) build_and_keep();
}

file file_with(std::string_view kind, std::string_view bytes, const settings &chosen) {
  if (chosen.cache_bytes == 0) return {};
  const cache_folder folder(chosen, cache_folder::if_absent::create);
  return folder.is_open() ? folder.file_with(kind, bytes) : file();
}

} // namespace sheaf::cache
