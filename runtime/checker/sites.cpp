#include "runtime/checker/sites.hpp"

#include "support/process_wide.hpp"

#include <mutex>
#include <vector>

namespace sheaf::checker {
namespace {

struct registry : process_wide<registry> {
  std::mutex mutex;
  std::vector<place> places = std::vector<place>(unknown_site + 1);
};

} // namespace

site_number add_site(abi::check_site &site) {
  registry &all = registry::get();
  const std::lock_guard lock(all.mutex);
  site_number number = unknown_site;
  if (site.file && all.places.size() < (1U << site_bits)) {
    number = all.places.size();
    all.places.push_back({site.file, site.function, site.line, site.column});
  }
  std::atomic_ref(site.number).store(number, std::memory_order_relaxed);
  return number;
}

place place_of(site_number number) {
  registry &all = registry::get();
  const std::lock_guard lock(all.mutex);
  return all.places[number];
}

} // namespace sheaf::checker
