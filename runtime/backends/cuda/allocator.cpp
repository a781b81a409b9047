#include "runtime/backends/cuda/allocator.hpp"

#include "runtime/backend/error.hpp"
#include "runtime/backend/host_memory.hpp"

#include <algorithm>
#include <bit>

namespace sheaf::cuda {
namespace {

using backend::memory_kind;

/// What every allocation of the driver has.
constexpr std::size_t driver_alignment = 256;

constexpr std::uint64_t spare_fraction = 64;
constexpr std::uint64_t most_spare_pinned_bytes = 256 << 20;
constexpr std::size_t most_spare_blocks = 256;
constexpr std::size_t sizes_per_doubling = 8;

} // namespace

// Managed memory is never kept, since a block would bring its last user's advice and placement.
allocator::allocator(context &gpu, std::uint64_t device_bytes, bool shared_is_pinned)
    : m_gpu(gpu), m_shared_is_pinned(shared_is_pinned),
      m_device{device_bytes, device_bytes / spare_fraction},
      m_pinned{backend::host_memory_bytes(),
               std::min(backend::host_memory_bytes() / spare_fraction, most_spare_pinned_bytes)},
      m_managed{m_device.capacity + m_pinned.capacity, 0} {}

/// Blocks that may be kept come in few sizes, so that similar requests can share them.
std::size_t allocator::heap::block_bytes(std::size_t wanted) const {
  if (wanted > most_spare_bytes) return wanted;
  const std::size_t step = std::max(std::bit_floor(wanted) / sizes_per_doubling, driver_alignment);
  return (wanted + step - 1) / step * step;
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
  return kind == memory_kind::shared ? m_managed : m_device;
}

void *allocator::ask_driver(const heap &from, std::size_t bytes) {
  void *first = nullptr;
  try {
    if (&from == &m_pinned)
      m_gpu.call(m_gpu.api.allocate_host, &first, bytes, host_portable_and_mapped);
    else if (&from == &m_managed)
      m_gpu.call(m_gpu.api.allocate_managed, &first, bytes, managed_attach_global);
    else
      m_gpu.call(m_gpu.api.allocate_device, &first, bytes);
  } catch (const backend::error &problem) {
    if (problem.kind() != backend::failure::out_of_memory) throw;
    return nullptr;
  }
  return first;
}

void allocator::give_to_driver(const heap &owner, void *first) noexcept {
  m_gpu.release(&owner == &m_pinned ? m_gpu.api.free_host : m_gpu.api.free_device, first);
}

bool allocator::trim(heap &spared, std::size_t bytes) noexcept {
  for (bool freed_any = false;; freed_any = true) {
    std::unique_lock lock(m_mutex);
    if (spared.spare_bytes <= bytes && spared.spares.size() <= most_spare_blocks) return freed_any;
    const block oldest = spared.spares.front();
    spared.spares.pop_front();
    spared.spare_bytes -= oldest.bytes;
    lock.unlock();
    give_to_driver(spared, oldest.first);
  }
}

void *allocator::take_block(heap &from, std::size_t bytes) {
  // The driver would pin all that it can before giving up, and promises managed memory freely.
  if (bytes > from.capacity) return nullptr;
  m_gpu.throw_if_lost();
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
  if (void *first = ask_driver(from, rounded)) return first;
  return trim(from, 0) ? ask_driver(from, rounded) : nullptr;
}

void *allocator::allocate(memory_kind kind, std::size_t bytes, std::size_t alignment) {
  if (alignment <= driver_alignment) return take_block(heap_of(kind), bytes);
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
    return give_to_driver(owner, freed.first);
  }
  owner.spares.push_back(freed);
  owner.spare_bytes += freed.bytes;
  lock.unlock();
  trim(owner, owner.most_spare_bytes);
}

} // namespace sheaf::cuda
