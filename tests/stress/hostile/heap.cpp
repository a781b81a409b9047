#include "tests/stress/hostile/heap.hpp"

#include "tests/stress/hostile/machine.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>

namespace hostile {
namespace {

constexpr std::size_t most_quarantined_bytes = 32 << 20;
constexpr std::size_t most_quarantined_blocks = 1024;

} // namespace

void *heap::allocate(const backend::device &owner, backend::memory_kind kind, std::size_t bytes,
                     std::size_t alignment) {
  require(bytes != 0 && std::has_single_bit(alignment),
          "an allocation has a bad size or alignment");
  void *memory = nullptr;
  if (bytes > capacity || m_live_bytes > capacity - bytes || alignment > heap_bytes ||
      posix_memalign(&memory, std::max(alignment, sizeof(void *)), bytes) != 0)
    return nullptr;
  auto *const first = static_cast<std::byte *>(memory);
  std::fill_n(first, bytes, fresh_poison);
  m_live.emplace(first, block{first, bytes, &owner, kind});
  m_live_bytes += bytes;
  return first;
}

void heap::deallocate(const backend::device &owner, backend::memory_kind kind, void *first,
                      std::size_t bytes) {
  const auto found = m_live.extract(static_cast<std::byte *>(first));
  require(!found.empty(), "memory was freed twice, or never allocated");
  const block &freed = found.mapped();
  require(freed.owner == &owner && freed.kind == kind && freed.bytes == bytes,
          "memory was freed with another device, kind or size than it was allocated with");
  std::fill_n(freed.first, bytes, freed_poison);
  m_live_bytes -= bytes;
  m_quarantine.push_back(freed);
  m_quarantined_bytes += bytes;
  while (m_quarantined_bytes > most_quarantined_bytes ||
         m_quarantine.size() > most_quarantined_blocks)
    release_oldest();
}

void heap::check(const backend::strided_memory &memory, backend::extent size) const {
  const auto below = m_live.lower_bound(memory.first);
  const block *const home =
      below != m_live.end() && memory.first < below->first + below->second.bytes ? &below->second
                                                                                 : nullptr;
  if (memory.kind == backend::memory_kind::pageable)
    return require(!home && !memory.owner, "a device's memory was described as pageable");

  require(home, "a copy or fill uses memory that has been freed, or was never allocated");
  require(home->kind == memory.kind && home->owner == memory.owner,
          "memory was described with the wrong kind or owner");
  require(memory.row(size.rows - 1, size.slices - 1) + size.row_bytes <= home->first + home->bytes,
          "a copy or fill runs past the end of its allocation");
}

void heap::empty_quarantine() {
  while (!m_quarantine.empty()) release_oldest();
}

void heap::release_oldest() {
  const block &oldest = m_quarantine.front();
  require(std::count(oldest.first, oldest.first + oldest.bytes, freed_poison) ==
              static_cast<std::ptrdiff_t>(oldest.bytes),
          "memory was written after it had been freed");
  std::free(oldest.first);
  m_quarantined_bytes -= oldest.bytes;
  m_quarantine.pop_front();
}

} // namespace hostile
