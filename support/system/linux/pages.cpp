#include "support/system/pages.hpp"

#include "support/rounding.hpp"

#include <atomic>
#include <cstdint>
#include <cstdlib>
#include <memory>

#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

namespace sheaf {
namespace {

/// A loop over temporary arrays finds this place free and aligned. Asking for it takes one system
/// call, and trimming a larger mapping takes three.
std::atomic<std::byte *> last_unmapped;

std::size_t distance_to_boundary(const std::byte *place, std::size_t alignment) {
  return -reinterpret_cast<std::uintptr_t>(place) % alignment;
}

/// The system ignores an address that is taken.
std::byte *map_near(std::byte *address, std::size_t length) {
  void *const mapping =
      mmap(address, length, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return mapping == MAP_FAILED ? nullptr : static_cast<std::byte *>(mapping);
}

std::byte *map_and_trim(std::size_t length, std::size_t alignment) {
  std::byte *const mapping = map_near(nullptr, length + alignment);
  if (!mapping) return nullptr;
  const std::size_t lead = distance_to_boundary(mapping, alignment);
  if (lead != 0) munmap(mapping, lead);
  munmap(mapping + lead + length, alignment - lead);
  return mapping + lead;
}

} // namespace

std::size_t system_page_bytes() noexcept { return getpagesize(); }

std::byte *map_pages(std::size_t bytes, std::size_t alignment) noexcept {
  const std::size_t length = round_up(bytes, system_page_bytes());
  if (alignment <= system_page_bytes()) return map_near(nullptr, length);
  if (std::byte *const place = last_unmapped.exchange(nullptr)) {
    std::byte *const first = map_near(place, length);
    if (distance_to_boundary(first, alignment) == 0) return first;
    munmap(first, length);
  }
  return map_and_trim(length, alignment);
}

void unmap_pages(std::byte *first, std::size_t bytes) noexcept {
  munmap(first, bytes);
  last_unmapped.store(first);
}

void discard_pages(std::byte *first, std::size_t bytes) noexcept {
  const std::size_t page = system_page_bytes();
  if (void *start = first; std::align(page, page, start, bytes))
    madvise(start, bytes / page * page, MADV_DONTNEED);
}

void *allocate_aligned(std::size_t bytes, std::size_t alignment) noexcept {
  void *first = nullptr;
  return posix_memalign(&first, alignment, bytes) == 0 ? first : nullptr;
}

void free_aligned(void *first) noexcept { std::free(first); }

void trim_heap() noexcept { malloc_trim(0); }

} // namespace sheaf
