#include "runtime/api/memory/usm_pool.hpp"

#include "runtime/core/reclaimer.hpp"
#include "support/only_owner.hpp"
#include "support/process_wide.hpp"

namespace sycl::detail {
namespace {

/// What CUDA's allocations have, which ported code assumes.
constexpr std::size_t block_alignment = 256;

std::uint64_t order_of(const queue_impl *subject) {
  return subject && subject->properties.has_property<property::queue::in_order>()
             ? subject->work->number
             : 0;
}

} // namespace

struct usm_pool::leases : sheaf::process_wide<leases> {
  std::mutex mutex;
  std::map<const void *, std::weak_ptr<lease>> by_address;
};

/// One allocation's hold on its block. The USM registry owns it, so `sycl::free` ends it too.
struct usm_pool::lease {
  lease(std::shared_ptr<usm_pool> from, std::shared_ptr<block> taken, std::size_t bytes)
      : pool(std::move(from)), held(std::move(taken)), bytes(bytes) {
    pool->m_used_bytes += bytes;
    pool->m_leased_bytes += held->bytes;
  }
  lease(const lease &) = delete;
  lease &operator=(const lease &) = delete;
  ~lease() {
    pool->m_used_bytes -= bytes;
    pool->m_leased_bytes -= held->bytes;
    leases &all = leases::get();
    const std::lock_guard lock(all.mutex);
    all.by_address.erase(held->memory.get());
  }

  const std::shared_ptr<usm_pool> pool;
  const std::shared_ptr<block> held;
  const std::size_t bytes;
};

usm_pool::usm_pool(const usm_source &source, const pool_options &options)
    : source(source), zeroes(options.zeroes), m_most_bytes(options.most_bytes),
      m_threshold_bytes(options.threshold_bytes) {
  if (const std::uint64_t capacity = source.where.pool_for(source.kind).capacity;
      m_most_bytes > capacity)
    fail(errc::memory_allocation, "memory_pool: the maximum_size is above the " +
                                      std::to_string(capacity) + " bytes that there are");
}

core::allocation usm_pool::facts_of(const block &subject, std::size_t bytes) const {
  return {static_cast<std::byte *>(subject.memory.get()), bytes, source.kind, &source.where,
          source.context};
}

void *usm_pool::allocate(std::size_t bytes, const queue_impl *user) {
  SHEAF_ASSERT(bytes != 0);
  std::shared_ptr<block> taken = take_spare(bytes, order_of(user));
  if (!taken) {
    core::reclaim_unused();
    taken = take_spare(bytes, 0);
  }
  if (!taken) taken = take_fresh(bytes);

  const core::allocation facts = facts_of(*taken, bytes);
  std::shared_ptr<lease> made;
  {
    const std::lock_guard lock(m_mutex);
    if (m_most_bytes != 0 && m_leased_bytes + taken->bytes + spare_bytes() > m_most_bytes)
      drop_spares();
    // Another thread may have taken the room since `take_fresh` looked.
    if (m_most_bytes != 0 && m_used_bytes + bytes > m_most_bytes)
      fail(errc::memory_allocation, "async_malloc: the pool has reached its maximum_size");
    made = std::make_shared<lease>(shared_from_this(), std::move(taken), bytes);
  }
  {
    leases &all = leases::get();
    const std::lock_guard lock(all.mutex);
    all.by_address[facts.first] = made;
  }
  core::enrol_usm(facts, std::move(made));
  core::hooks::tell<&core::hook::allocated_usm>(facts.first, source.kind, source.context);
  return facts.first;
}

std::shared_ptr<usm_pool::block> usm_pool::take_spare(std::size_t bytes, std::uint64_t queue) {
  const std::lock_guard lock(m_mutex);
  // Under a limit, a larger block would take room that a later allocation has a right to.
  const std::size_t slack = m_most_bytes == 0 ? bytes : 0;
  for (auto next = m_spares.lower_bound(bytes);
       next != m_spares.end() && next->first - bytes <= slack;) {
    const spare &each = next->second;
    const bool is_idle = sheaf::is_only_owner(each.kept);
    std::shared_ptr<block> alive = each.known.lock();
    if (alive && !is_idle && (queue == 0 || each.queue != queue)) {
      ++next;
      continue;
    }
    if (each.kept) m_kept_bytes -= next->first;
    next = m_spares.erase(next);
    if (alive) return alive;
  }
  return nullptr;
}

std::shared_ptr<usm_pool::block> usm_pool::take_fresh(std::size_t bytes) {
  if (m_most_bytes != 0 && bytes > m_most_bytes - used_bytes())
    fail(errc::memory_allocation, "async_malloc: " + std::to_string(bytes) +
                                      " more bytes would exceed the pool's maximum_size of " +
                                      std::to_string(m_most_bytes));
  const auto attempt = [&] {
    return translating(
        [&] { return core::allocate_on(source.where, source.kind, bytes, block_alignment); });
  };
  std::shared_ptr<void> memory = attempt();
  if (!memory) {
    {
      const std::lock_guard lock(m_mutex);
      drop_spares();
    }
    memory = attempt();
  }
  if (!memory)
    fail(errc::memory_allocation, "async_malloc: " + source.where.properties.name +
                                      " has no room for " + std::to_string(bytes) + " bytes");
  return std::make_shared<block>(block{std::move(memory), bytes, core::new_moment()});
}

void usm_pool::free(void *first, const queue_impl &freer) {
  std::shared_ptr<lease> ended;
  {
    leases &all = leases::get();
    const std::lock_guard lock(all.mutex);
    if (const auto found = all.by_address.find(first); found != all.by_address.end())
      ended = found->second.lock();
  }
  if (!ended) {
    core::free_usm(first);
    return;
  }
  const std::shared_ptr<usm_pool> pool = ended->pool;
  const std::shared_ptr<block> freed = ended->held;
  core::withdraw_usm(first);
  ended.reset();
  core::release_after_users(pool->facts_of(*freed, freed->bytes), freed, freed->allocated);
  // Under the checker an address is not used again, so that a late access is reported.
  if (!core::hooks::checker()) pool->add_spare(freed, order_of(&freer));
}

void usm_pool::add_spare(const std::shared_ptr<block> &freed, std::uint64_t queue) {
  const std::lock_guard lock(m_mutex);
  if (m_spares.size() > 2 * m_spares_after_cleaning) forget_released_spares();
  const bool keeps = m_kept_bytes + freed->bytes <= m_threshold_bytes;
  m_spares.emplace(freed->bytes, spare{freed, keeps ? freed : nullptr, queue});
  if (keeps) m_kept_bytes += freed->bytes;
}

void usm_pool::forget_released_spares() {
  std::erase_if(m_spares, [](const auto &each) { return each.second.known.expired(); });
  m_spares_after_cleaning = m_spares.size();
}

void usm_pool::drop_spares() {
  m_spares.clear();
  m_kept_bytes = 0;
}

std::size_t usm_pool::spare_bytes() {
  forget_released_spares();
  std::size_t total = 0;
  for (const auto &[bytes, each] : m_spares) total += bytes;
  return total;
}

std::size_t usm_pool::reserved_bytes() {
  core::reclaim_unused();
  const std::lock_guard lock(m_mutex);
  return m_leased_bytes + spare_bytes();
}

std::size_t usm_pool::threshold_bytes() const {
  const std::lock_guard lock(m_mutex);
  return m_threshold_bytes;
}

void usm_pool::raise_threshold(std::size_t bytes) {
  const std::lock_guard lock(m_mutex);
  m_threshold_bytes = std::max(m_threshold_bytes, bytes);
}

} // namespace sycl::detail
