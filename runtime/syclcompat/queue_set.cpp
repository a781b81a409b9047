#include "runtime/syclcompat/queue_set.hpp"

#include "support/only_owner.hpp"

#include <syclcompat/device.hpp>

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <span>
#include <unordered_set>

namespace syclcompat::detail {
namespace {

/// A set this small is not worth cleaning.
constexpr std::size_t spare_entries = 8;

constinit std::atomic<bool> profiles = false;

void print_errors(const sycl::exception_list &errors) {
  for (const std::exception_ptr &error : errors) {
    try {
      std::rethrow_exception(error);
    } catch (const std::exception &known) {
      std::fprintf(stderr, "syclcompat: asynchronous error: %s\n", known.what());
    } catch (...) {
      std::fputs("syclcompat: asynchronous error of an unknown type\n", stderr);
    }
  }
}

sycl::property_list queue_properties(bool in_order) {
  namespace property = sycl::property::queue;
  if (in_order && profiles) return {property::in_order(), property::enable_profiling()};
  if (in_order) return {property::in_order()};
  if (profiles) return {property::enable_profiling()};
  return {};
}

bool is_only_handle(const sycl::queue &handle) {
  return sheaf::is_only_owner(sycl::detail::impl_access::get(handle));
}

} // namespace

bool profile_new_queues() noexcept {
  profiles = true;
  return true;
}

sycl::queue queue_set::make(flags chosen) const {
  return sycl::queue(m_device, chosen.prints_errors ? print_errors : sycl::async_handler(),
                     queue_properties(chosen.in_order));
}

void queue_set::drop_unused() {
  std::vector<sycl::queue> unused;
  {
    const std::lock_guard lock(m_mutex);
    if (m_entries.size() < m_next_cleaning) return;
    for (const entry &each : m_entries)
      if (!each.is_pinned && is_only_handle(each.queue)) unused.push_back(each.queue);
  }
  // Nobody can submit to these queues any more, so an empty queue stays empty.
  const auto busy = std::ranges::partition(unused, &sycl::queue::khr_empty);
  const std::unordered_set<sycl::queue> idle(unused.begin(), busy.begin());

  const std::lock_guard lock(m_mutex);
  m_entries.remove_if([&](const entry &each) { return idle.contains(each.queue); });
  m_next_cleaning = 2 * m_entries.size() + spare_entries;
}

sycl::queue queue_set::add(flags chosen) {
  drop_unused();
  sycl::queue made = make(chosen);
  const std::lock_guard lock(m_mutex);
  m_entries.push_back({made, false});
  return made;
}

sycl::queue *queue_set::add_pinned(flags chosen) {
  drop_unused();
  const sycl::queue made = make(chosen);
  const std::lock_guard lock(m_mutex);
  return &m_entries.emplace_back(entry{made, true}).queue;
}

void queue_set::unpin(sycl::queue *pinned) {
  const std::lock_guard lock(m_mutex);
  if (pinned == m_default)
    throw sycl::exception(sycl::errc::invalid, "destroy_queue: the default queue must stay");
  const auto found = std::ranges::find_if(
      m_entries, [&](const entry &each) { return &each.queue == pinned && each.is_pinned; });
  if (found == m_entries.end())
    throw sycl::exception(sycl::errc::invalid,
                          "destroy_queue: this device did not create the queue, or has already "
                          "destroyed it");
  found->is_pinned = false;
  if (m_saved == pinned) m_saved = nullptr;
}

sycl::queue &queue_set::default_while_locked() {
  if (!m_default) m_default = &m_entries.emplace_back(entry{make(m_default_flags), true}).queue;
  return *m_default;
}

sycl::queue queue_set::default_handle() {
  const std::lock_guard lock(m_mutex);
  return default_while_locked();
}

sycl::queue *queue_set::default_address() {
  const std::lock_guard lock(m_mutex);
  return &default_while_locked();
}

void queue_set::set_default(const sycl::queue &replacement) {
  default_handle().wait_and_throw();
  const std::lock_guard lock(m_mutex);
  auto found = std::ranges::find(m_entries, replacement, &entry::queue);
  if (found == m_entries.end()) found = m_entries.insert(found, {replacement, true});
  found->is_pinned = true;
  if (m_saved == m_default) m_saved = nullptr;
  m_default = &found->queue;
}

sycl::queue *queue_set::saved() {
  const std::lock_guard lock(m_mutex);
  return m_saved ? m_saved : &default_while_locked();
}

void queue_set::save(sycl::queue *chosen) {
  const std::lock_guard lock(m_mutex);
  m_saved = chosen;
}

std::vector<sycl::queue> queue_set::wait_for_all() {
  std::vector<sycl::queue> all;
  {
    const std::lock_guard lock(m_mutex);
    for (const entry &each : m_entries) all.push_back(each.queue);
  }
  for (const sycl::queue &each : all) each.wait();
  return all;
}

void queue_set::wait() { wait_for_all(); }

void queue_set::wait_and_throw() {
  for (const sycl::queue &each : wait_for_all()) each.throw_asynchronous();
}

void queue_set::reset(flags for_default) {
  wait_and_throw();
  {
    const std::lock_guard lock(m_mutex);
    for (entry &each : m_entries) each.is_pinned = false;
    m_default = m_saved = nullptr;
    m_default_flags = for_default;
    m_next_cleaning = 0;
  }
  drop_unused();
}

} // namespace syclcompat::detail
