#include "runtime/backends/interface/allocator.hpp"

#include "support/system/process_limits.hpp"

#include <algorithm>
#include <bit>
#include <memory>
#include <utility>

namespace sheaf::backend {
namespace {

constexpr std::uint64_t spare_fraction = 64;
constexpr std::uint64_t waiting_host_fraction = 8;
constexpr std::uint64_t most_spare_pinned_bytes = 256 << 20;
constexpr std::size_t most_spare_blocks = 256;
constexpr std::size_t sizes_per_doubling = 8;
constexpr std::size_t least_step = 256;
constexpr std::size_t least_padded_bytes = 16 << 20;

} // namespace

// An idle driver gets all shared memory back, since a block would bring its last user's advice and
// placement to the next.
allocator::allocator(const memory_traits &traits, activity &streams)
    : m_traits(traits), m_streams(streams),
      m_device{memory_kind::device, traits.device_bytes, traits.device_bytes / spare_fraction,
               traits.is_on_host ? usable_memory_bytes() / waiting_host_fraction
                                 : traits.device_bytes,
               traits.most_block_bytes},
      m_pinned{memory_kind::host, usable_memory_bytes(),
               std::min(usable_memory_bytes() / spare_fraction, most_spare_pinned_bytes),
               usable_memory_bytes() / waiting_host_fraction, traits.most_block_bytes},
      m_shared{memory_kind::shared, (traits.is_on_host ? 0 : m_device.capacity) + m_pinned.capacity,
               0, m_pinned.most_waiting_bytes, traits.most_block_bytes} {}

/// Blocks that may be kept come in few sizes, so that similar requests can share them.
std::size_t allocator::heap::block_bytes(std::size_t wanted) const {
  // A large array's end must not be the next array's start, or the two could not be told apart.
  const std::size_t padding =
      wanted >= least_padded_bytes && wanted + least_step <= capacity ? least_step : 0;
  const std::size_t step = wanted > most_spare_bytes
                               ? 1
                               : std::max(std::bit_floor(wanted) / sizes_per_doubling, least_step);
  const std::size_t bytes = (wanted + step - 1) / step * step + padding;
  return bytes <= most_block_bytes ? bytes : wanted;
}

bool allocator::heap::exceeds(std::size_t bytes) const {
  return spare_bytes > bytes || spares.size() > most_spare_blocks;
}

allocator::block allocator::heap::take_spare(std::uint64_t number) {
  const block taken = spares.extract(number).mapped();
  spares_by_size.erase({taken.bytes, number});
  spare_bytes -= taken.bytes;
  return taken;
}

bool allocator::is_pinned(memory_kind kind) const {
  return kind == memory_kind::host || (kind == memory_kind::shared && m_traits.shared_is_pinned);
}

std::size_t allocator::spare_device_bytes() {
  const std::lock_guard lock(m_mutex);
  return m_device.spare_bytes;
}

allocator::heap &allocator::heap_of(memory_kind kind) {
  if (is_pinned(kind)) return m_pinned;
  return kind == memory_kind::shared ? m_shared : m_device;
}

void allocator::trim(heap &spared, std::size_t bytes) noexcept {
  std::unique_lock lock(m_mutex);
  spared.awaits_trim = false;
  while (spared.exceeds(bytes)) {
    // A block that is too large to keep must not take all the older blocks with it.
    const auto [largest_bytes, largest] = *spared.spares_by_size.rbegin();
    const block leaving =
        spared.take_spare(largest_bytes > bytes ? largest : spared.spares.begin()->first);
    lock.unlock();
    give_to_driver(spared.kind, leaving.first);
    lock.lock();
    spared.taken_bytes -= leaving.bytes;
    ++m_releases;
  }
}

bool allocator::make_room_in(heap &full) noexcept {
  const std::uint64_t releases = m_releases.load();
  const std::lock_guard lock(m_shortage_mutex);
  if (m_streams.release_now()) ++m_releases;
  trim(full, 0);
  return m_releases.load() != releases;
}

std::optional<allocator::block> allocator::reuse(heap &from, std::size_t least, std::size_t most) {
  const std::lock_guard lock(m_mutex);
  const auto smallest = from.spares_by_size.lower_bound({least, 0});
  if (smallest == from.spares_by_size.end() || smallest->first > most) return std::nullopt;
  const auto newest = std::prev(from.spares_by_size.upper_bound({smallest->first, UINT64_MAX}));
  return from.take_spare(newest->second);
}

std::optional<allocator::block> allocator::take_fresh(heap &from, std::size_t bytes) {
  {
    // The driver would pin all that it can before giving up, and promises other memory freely.
    const std::lock_guard lock(m_mutex);
    if (bytes > from.capacity - from.taken_bytes || from.spare_bytes > from.most_waiting_bytes)
      return std::nullopt;
    from.taken_bytes += bytes;
  }
  const auto take_back = [&] {
    const std::lock_guard lock(m_mutex);
    from.taken_bytes -= bytes;
  };
  try {
    if (void *const first = ask_driver(from.kind, bytes)) return block{first, bytes};
  } catch (...) {
    take_back();
    throw;
  }
  take_back();
  return std::nullopt;
}

std::optional<allocator::block> allocator::take_block(heap &from, std::size_t bytes) {
  if (bytes > from.capacity) return std::nullopt;
  const std::size_t rounded = from.block_bytes(bytes);
  for (;;) {
    const std::uint64_t releases = m_releases.load();
    if (const auto spare = reuse(from, rounded, rounded)) return spare;
    if (const auto fresh = take_fresh(from, rounded)) return fresh;
    // Some waste is better than a wait for the whole device.
    if (const auto roomy = reuse(from, rounded, 2 * rounded)) return roomy;
    make_room_in(from);
    if (m_releases.load() == releases) return std::nullopt;
  }
}

void *allocator::allocate(memory_kind kind, std::size_t bytes, std::size_t alignment) {
  heap &from = heap_of(kind);
  std::size_t space = bytes;
  if (alignment > m_traits.driver_alignment && __builtin_add_overflow(bytes, alignment, &space))
    return nullptr;
  const std::optional<block> whole = take_block(from, space);
  if (!whole) return nullptr;
  void *memory = whole->first;
  if (space != bytes) std::align(alignment, bytes, memory, space);
  if (memory != whole->first || whole->bytes != from.block_bytes(bytes)) {
    const std::lock_guard lock(m_mutex);
    m_irregular[memory] = *whole;
  }
  return memory;
}

void allocator::deallocate(memory_kind kind, void *memory, std::size_t bytes) noexcept {
  heap &owner = heap_of(kind);
  block freed{memory, owner.block_bytes(bytes)};
  {
    const std::lock_guard lock(m_mutex);
    if (const auto irregular = m_irregular.extract(memory)) freed = irregular.mapped();
    const std::uint64_t number = ++owner.spares_made;
    owner.spares.emplace(number, freed);
    owner.spares_by_size.emplace(freed.bytes, number);
    owner.spare_bytes += freed.bytes;
    if (!owner.exceeds(owner.most_spare_bytes) || std::exchange(owner.awaits_trim, true)) return;
  }
  m_streams.when_idle([this, &owner] { trim(owner, owner.most_spare_bytes); });
}

} // namespace sheaf::backend
