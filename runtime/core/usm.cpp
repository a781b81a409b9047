#include "runtime/core/usm.hpp"

#include "runtime/backends/interface/regions.hpp"
#include "runtime/core/reclaimer.hpp"
#include "support/process_wide.hpp"
#include "support/system/host_memory.hpp"

#include <shared_mutex>

namespace sheaf::core {
namespace {

struct registry : process_wide<registry> {
  struct entry {
    allocation facts;
    std::shared_ptr<void> memory;
    moment allocated;
  };

  std::shared_mutex mutex;
  std::map<const void *, entry, std::greater<>> by_address;
};

template <class Allocate, class Release>
std::shared_ptr<void> allocate_from(memory_pool &pool, std::size_t bytes, const Allocate &allocate,
                                    Release release) {
  const auto attempt = [&]() -> void * {
    // The pool is checked twice, so that a driver is not made to pin memory that is then refused.
    void *const first = pool.granted + bytes <= pool.grantable() ? allocate() : nullptr;
    if (!first || pool.try_grant(bytes)) return first;
    release(first);
    return nullptr;
  };
  void *const first = allocate_reclaiming(pool, bytes, std::ref(attempt));
  if (!first) return nullptr;
  const auto give_back = [&pool, bytes, release](void *held) {
    release(held);
    pool.granted -= bytes;
  };
  return with_known_region({first, give_back}, bytes);
}

} // namespace

std::shared_ptr<void> with_known_region(std::shared_ptr<void> memory, std::size_t bytes) {
  // The region goes first, so that its addresses are not given out again while it is known.
  using both = std::pair<std::shared_ptr<void>, backend::known_region>;
  void *const first = memory.get();
  return {std::make_shared<both>(std::piecewise_construct, std::forward_as_tuple(std::move(memory)),
                                 std::tuple(first, bytes)),
          first};
}

std::shared_ptr<void> allocate_on(device &owner, backend::memory_kind kind, std::size_t bytes,
                                  std::size_t alignment) {
  return allocate_from(
      owner.pool_for(kind), bytes, [&] { return owner.driver.allocate(kind, bytes, alignment); },
      [&owner, kind, bytes](void *first) { owner.driver.deallocate(kind, first, bytes); });
}

std::shared_ptr<void> allocate_pageable(std::size_t bytes, std::size_t alignment) {
  return allocate_from(
      memory_pool::host(), bytes, [&] { return allocate_host_memory(bytes, alignment); },
      [bytes](void *first) { free_host_memory(first, bytes); });
}

void *allocate_usm(device &owner, backend::memory_kind kind, std::size_t bytes,
                   std::size_t alignment, std::uint64_t context) {
  std::shared_ptr<void> memory = allocate_on(owner, kind, bytes, alignment);
  auto *const first = static_cast<std::byte *>(memory.get());
  if (!first) return nullptr;
  enrol_usm({first, bytes, kind, &owner, context}, std::move(memory));
  return first;
}

void enrol_usm(const allocation &facts, std::shared_ptr<void> memory) {
  registry &all = registry::get();
  const std::lock_guard lock(all.mutex);
  all.by_address.emplace(facts.first, registry::entry{facts, std::move(memory), new_moment()});
}

void withdraw_usm(const void *first) {
  registry &all = registry::get();
  std::unique_lock lock(all.mutex);
  const auto gone = all.by_address.extract(first);
  lock.unlock();
}

void release_after_users(const allocation &facts, std::shared_ptr<void> memory, moment allocated) {
  // Any device can copy memory that the host can reach.
  const bool is_private =
      facts.kind == backend::memory_kind::device && !facts.owner->properties.shares_host_memory;
  release_after_work({std::move(memory), facts.bytes, facts.owner->pool_for(facts.kind)},
                     is_private ? &facts.owner->family : nullptr, allocated);
}

bool free_usm(void *first) {
  registry &all = registry::get();
  std::unique_lock lock(all.mutex);
  const auto found = all.by_address.find(first);
  if (found == all.by_address.end() || !found->second.memory) return false;
  const auto freed = all.by_address.extract(found);
  lock.unlock();
  auto &[facts, memory, allocated] = freed.mapped();
  release_after_users(facts, std::move(memory), allocated);
  return true;
}

std::optional<allocation> find_usm(const void *inside) {
  registry &all = registry::get();
  const std::shared_lock lock(all.mutex);
  const auto below = all.by_address.lower_bound(inside);
  if (below == all.by_address.end()) return std::nullopt;
  const allocation &facts = below->second.facts;
  if (std::greater_equal<const void *>()(inside, facts.first + facts.bytes)) return std::nullopt;
  return facts;
}

} // namespace sheaf::core
