#include "runtime/core/device.hpp"

#include "runtime/core/outstanding.hpp"
#include "runtime/core/queue.hpp"

namespace sheaf::core {
namespace {

/// With more busy spares than this, a new queue lines up behind a destroyed queue's work.
constexpr std::size_t most_busy_spares = 16;

/// A descriptor's `runtime_state` is a list of these. An unloaded library takes the list's head
/// with it, so nothing needs unregistering.
struct loaded_kernel {
  const device *where;
  std::unique_ptr<backend::kernel> code;
  void *next;
};

const backend::kernel *find_loaded(const void *list, const device &where) {
  for (const auto *entry = static_cast<const loaded_kernel *>(list); entry;
       entry = static_cast<const loaded_kernel *>(entry->next))
    if (entry->where == &where) return entry->code.get();
  return nullptr;
}

/// Keeps a kernel reachable, for leak checkers, after its library has gone.
loaded_kernel &keep(loaded_kernel loaded) {
  static std::mutex mutex;
  static auto *const all = new std::deque<loaded_kernel>;
  const std::lock_guard lock(mutex);
  return all->emplace_back(std::move(loaded));
}

} // namespace

std::string title_of(const abi::kernel_descriptor &kernel) {
  return "kernel '" + std::string(kernel.name) + "'";
}

device::device(backend::device &driver, const backend::platform &family)
    : driver(driver), properties(driver.properties()), family(family), images(driver.make_images()),
      m_device_pool{properties.global_memory_bytes},
      m_shared_pool{properties.global_memory_bytes + memory_pool::host().capacity} {
  note_device(*this);
}

const backend::kernel &device::kernel(abi::kernel_descriptor &descriptor,
                                      void (*check)(const abi::kernel_descriptor &,
                                                    const device &)) {
  const std::atomic_ref head(descriptor.runtime_state);
  if (const auto *found = find_loaded(head.load(std::memory_order_acquire), *this)) return *found;

  const std::lock_guard lock(m_load_mutex);
  if (const auto *found = find_loaded(head.load(), *this)) return *found;
  const abi::kernel_descriptor &edition = backend::edition_for(descriptor, properties);
  check(edition, *this);
  loaded_kernel &entry = keep({this, driver.load(edition), head.load()});
  entry.code->title = title_of(descriptor);
  while (!head.compare_exchange_weak(entry.next, &entry)) {
  }
  return *entry.code;
}

timeline &device::borrow_timeline(backend::priority rank) {
  const auto fresh = [&]() -> timeline & {
    return m_timelines.emplace_back(rank == backend::priority::normal ? driver.make_stream()
                                                                      : driver.make_stream_of(rank),
                                    m_busy);
  };
  const std::lock_guard lock(m_mutex);
  std::deque<timeline *> &spares = m_spare_timelines[rank];
  if (spares.empty()) return fresh();

  if (timeline &newest = *spares.back(); newest.is_known_idle()) {
    spares.pop_back();
    return newest;
  }
  timeline &oldest = *spares.front();
  spares.pop_front();
  if (oldest.is_known_idle() || oldest.poll() || spares.size() >= most_busy_spares) return oldest;
  spares.push_back(&oldest);
  return fresh();
}

void device::return_timeline(timeline &borrowed, backend::priority rank) {
  const std::lock_guard lock(m_mutex);
  m_spare_timelines[rank].push_back(&borrowed);
}

timeline &device::adopt_timeline(backend::native_handle stream) {
  const std::lock_guard lock(m_mutex);
  timeline *&adopted = m_adopted_timelines[stream];
  if (!adopted) adopted = &m_timelines.emplace_back(driver.adopt_stream(stream), m_busy);
  return *adopted;
}

void device::append_tails(std::vector<std::shared_ptr<milestone>> &tails, moment since) {
  for (timeline *const each : m_busy.used_since(since))
    if (auto tail = each->tail()) tails.push_back(std::move(tail));
}

void device::drain_idle_timelines() {
  if (driver.is_lost()) return;
  std::set<timeline *> idle;
  {
    const std::lock_guard lock(m_mutex);
    for (timeline &each : m_timelines)
      if (each.is_known_idle()) idle.insert(&each);
    for (const auto &[stream, adopted] : m_adopted_timelines) idle.erase(adopted);
  }
  for (timeline *const each : idle) each->drain();
}

memory_pool &device::pool_for(backend::memory_kind kind) {
  if (kind == backend::memory_kind::host || properties.type == backend::device_type::cpu)
    return memory_pool::host();
  return kind == backend::memory_kind::shared ? m_shared_pool : m_device_pool;
}

queue &device::transfer_queue() {
  const std::lock_guard lock(m_mutex);
  if (!m_transfer_queue) m_transfer_queue = std::make_shared<queue>(*this, queue::options{});
  return *m_transfer_queue;
}

} // namespace sheaf::core
