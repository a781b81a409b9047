#include "runtime/api/commands/task_accessors.hpp"

#include "support/process_wide.hpp"

#include <set>
#include <shared_mutex>

namespace sycl::detail {
namespace {

struct registry : sheaf::process_wide<registry> {
  std::shared_mutex mutex;
  std::set<const published_accessors *> running;
};

thread_local const published_accessors *t_own = nullptr;

} // namespace

published_accessors::published_accessors(const accessor_addresses &addresses)
    : m_addresses(addresses), m_outer(std::exchange(t_own, this)) {
  if (addresses.empty()) return;
  const std::lock_guard lock(registry::get().mutex);
  registry::get().running.insert(this);
}

published_accessors::~published_accessors() {
  t_own = m_outer;
  if (m_addresses.empty()) return;
  const std::lock_guard lock(registry::get().mutex);
  registry::get().running.erase(this);
}

void *published_accessors::find(accessor_identity identity) const {
  const auto found = std::ranges::find(m_addresses, identity, &accessor_memory::identity);
  return found == m_addresses.end() ? nullptr : found->first;
}

void *find_in_host_task(accessor_identity identity) noexcept {
  if (void *const first = t_own ? t_own->find(identity) : nullptr) return first;
  const std::shared_lock lock(registry::get().mutex);
  for (const published_accessors *const task : registry::get().running)
    if (void *const first = task->find(identity)) return first;
  return nullptr;
}

} // namespace sycl::detail
