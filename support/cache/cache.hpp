// The disk cache, which keeps lowered images and drivers' binaries between runs of a program.
#pragma once

#include "support/cache/digest.hpp"
#include "support/settings.hpp"
#include "support/system/file.hpp"

#include <functional>
#include <string>

namespace sheaf::cache {

/// Everything that an entry's bytes depend on: content, target, options and versions.
///
///   cache_key("opencl").add(code.hash).add(device_name).add(driver_version).add(build_options)
class cache_key {
public:
  /// `kind` is a word of lower-case letters, digits and `_`. `sheaf-cache` counts entries by it.
  explicit cache_key(std::string_view kind) : m_kind(kind) {}

  cache_key &add(std::string_view part) {
    ((m_text += std::to_string(part.size())) += ':') += part;
    return *this;
  }
  cache_key &add(std::uint64_t number) { return add(std::to_string(number)); }
  cache_key &add(const digest &content) { return add(content[0]).add(content[1]); }

  const std::string &kind() const { return m_kind; }
  const std::string &text() const { return m_text; }

private:
  std::string m_kind;
  std::string m_text;
};

/// Gets an entry's bytes. False refuses them, as a driver may refuse its own binary.
using entry_loader = std::function<bool(std::string_view bytes)>;
/// Does the slow work, and returns the bytes to keep, or none.
using entry_builder = std::function<std::string()>;

/// Returns once `load` has accepted the entry for `key`, or `build` has run. Of all the threads and
/// processes that miss one key at once, one builds and the others wait for its entry.
///
/// Only exceptions from `load` and `build` propagate: trouble with the disk just loses the caching.
/// `build` may use the cache for another key, as in lowering an image that it then compiles.
void load_or_build(const cache_key &key, const entry_loader &load, const entry_builder &build,
                   const settings &chosen = settings::current());

/// A file of the cache that holds just `bytes`, and so outlives the process. It is open for
/// reading, or closed if there is no cache or no room.
file file_with(std::string_view kind, std::string_view bytes,
               const settings &chosen = settings::current());

} // namespace sheaf::cache
