#include "support/system/pages.hpp"

#include "support/rounding.hpp"

#include <cstdint>
#include <cstdlib>
#include <memory>

#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

namespace sheaf {

std::size_t system_page_bytes() noexcept { return getpagesize(); }

std::byte *map_pages(std::size_t bytes, std::size_t alignment) noexcept {
  const std::size_t length = round_up(bytes, system_page_bytes());
  const std::size_t slack = alignment > system_page_bytes() ? alignment : 0;
  void *const mapping =
      mmap(nullptr, length + slack, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapping == MAP_FAILED) return nullptr;

  const std::size_t lead = -reinterpret_cast<std::uintptr_t>(mapping) % alignment;
  std::byte *const first = static_cast<std::byte *>(mapping) + lead;
  if (lead != 0) munmap(mapping, lead);
  if (lead != slack) munmap(first + length, slack - lead);
  return first;
}

void unmap_pages(std::byte *first, std::size_t bytes) noexcept { munmap(first, bytes); }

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
