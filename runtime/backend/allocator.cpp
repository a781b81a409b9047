#include "runtime/backend/allocator.hpp"

#include "runtime/backend/host_memory.hpp"

#include <algorithm>
#include <bit>
#include <memory>

namespace sheaf::backend {
namespace {

constexpr std::uint64_t spare_fraction = 64;
constexpr std::uint64_t most_spare_pinned_bytes = 256 << 20;
constexpr std::size_t most_spare_blocks = 256;
constexpr std::size_t sizes_per_doubling = 8;
constexpr std::size_t least_step = 256;
constexpr std::size_t least_padded_bytes = 16 << 20;

} // namespace

// Shared memory is never kept, since a block would bring its last user's advice and placement.
allocator::allocator(std::uint64_t device_bytes, std::size_t driver_alignment,
                     bool shared_is_pinned)
    : m_driver_alignment(driver_alignment), m_shared_is_pinned(shared_is_pinned),
      m_device{memory_kind::device, device_bytes, device_bytes / spare_fraction},
      m_pinned{memory_kind::host, host_memory_bytes(),
               std::min(host_memory_bytes() / spare_fraction, most_spare_pinned_bytes)},
      m_shared{memory_kind::shared, m_device.capacity + m_pinned.capacity, 0} {}

/// Blocks that may be kept come in few sizes, so that similar requests can share them.
std::size_t allocator::heap::block_bytes(std::size_t wanted) const {
  // A large array's end must not be the next one's start, or the two could not be told apart.
  const std::size_t padding =
      wanted >= least_padded_bytes && wanted + least_step <= capacity ? least_step : 0;
  if (wanted > most_spare_bytes) return wanted + padding;
  const std::size_t step = std::max(std::bit_floor(wanted) / sizes_per_doubling, least_step);
  return (wanted + step - 1) / step * step + padding;
}

bool allocator::is_pinned(memory_kind kind) const {
  return kind == memory_kind::host || (kind == memory_kind::shared && m_shared_is_pinned);
}

std::size_t allocator::spare_device_bytes() {
  const std::lock_guard lock(m_mutex);
  return m_device.spare_bytes;
}

allocator::heap &allocator::heap_of(memory_kind kind) {
  if (is_pinned(kind)) return m_pinned;
  return kind == memory_kind::shared ? m_shared : m_device;
}

bool allocator::trim(heap &spared, std::size_t bytes) noexcept {
  for (bool freed_any = false;; freed_any = true) {
    std::unique_lock lock(m_mutex);
    if (spared.spare_bytes <= bytes && spared.spares.size() <= most_spare_blocks) return freed_any;
    const block oldest = spared.spares.front();
    spared.spares.pop_front();
    spared.spare_bytes -= oldest.bytes;
    lock.unlock();
    give_to_driver(spared.kind, oldest.first);
  }
}

void *allocator::take_block(heap &from, std::size_t bytes) {
  // The driver would pin all that it can before giving up, and promises shared memory freely.
  if (bytes > from.capacity) return nullptr;
  const std::size_t rounded = from.block_bytes(bytes);
  {
    const std::lock_guard lock(m_mutex);
    const auto newest =
        std::ranges::find(from.spares.rbegin(), from.spares.rend(), rounded, &block::bytes);
    if (newest != from.spares.rend()) {
      void *const first = newest->first;
      from.spares.erase(std::prev(newest.base()));
      from.spare_bytes -= rounded;
      return first;
    }
  }
  if (void *first = ask_driver(from.kind, rounded)) return first;
  return trim(from, 0) ? ask_driver(from.kind, rounded) : nullptr;
}

void *allocator::allocate(memory_kind kind, std::size_t bytes, std::size_t alignment) {
  if (alignment <= m_driver_alignment) return take_block(heap_of(kind), bytes);
  std::size_t space = 0;
  if (__builtin_add_overflow(bytes, alignment, &space)) return nullptr;
  const block whole{take_block(heap_of(kind), space), space};
  void *memory = whole.first;
  if (!memory) return nullptr;
  std::align(alignment, bytes, memory, space);
  const std::lock_guard lock(m_mutex);
  m_moved[memory] = whole;
  return memory;
}

void allocator::deallocate(memory_kind kind, void *memory, std::size_t bytes) noexcept {
  heap &owner = heap_of(kind);
  block freed{memory, bytes};
  std::unique_lock lock(m_mutex);
  if (const auto moved = m_moved.extract(memory)) freed = moved.mapped();
  freed.bytes = owner.block_bytes(freed.bytes);
  if (freed.bytes > owner.most_spare_bytes) {
    lock.unlock();
    return give_to_driver(owner.kind, freed.first);
  }
  owner.spares.push_back(freed);
  owner.spare_bytes += freed.bytes;
  lock.unlock();
  trim(owner, owner.most_spare_bytes);
}

} // namespace sheaf::backend
