#include "support/system/pages.hpp"

#include "support/system/huge_pages.hpp"
#include "support/system/windows/win32.hpp"

#include <memory>

#include <malloc.h>

namespace sheaf {

std::size_t system_page_bytes() noexcept { return 4096; }

// A reservation cannot be trimmed, so the slack stays reserved.
std::byte *map_pages(std::size_t bytes, std::size_t alignment) noexcept {
  auto *const start = static_cast<std::byte *>(
      VirtualAlloc(nullptr, bytes + alignment, MEM_RESERVE, PAGE_NOACCESS));
  if (!start) return nullptr;
  std::byte *const first = start + -reinterpret_cast<std::uintptr_t>(start) % alignment;
  if (VirtualAlloc(first, bytes, MEM_COMMIT, PAGE_READWRITE)) return first;
  VirtualFree(start, 0, MEM_RELEASE);
  return nullptr;
}

void unmap_pages(std::byte *first, std::size_t) noexcept {
  if (MEMORY_BASIC_INFORMATION region; VirtualQuery(first, &region, sizeof region) != 0)
    VirtualFree(region.AllocationBase, 0, MEM_RELEASE);
}

void discard_pages(std::byte *first, std::size_t bytes) noexcept {
  const std::size_t page = system_page_bytes();
  if (void *start = first; std::align(page, page, start, bytes))
    VirtualAlloc(start, bytes / page * page, MEM_RESET, PAGE_READWRITE);
}

void *allocate_aligned(std::size_t bytes, std::size_t alignment) noexcept {
  return _aligned_malloc(bytes, alignment);
}

void free_aligned(void *first) noexcept { _aligned_free(first); }

void trim_heap() noexcept { _heapmin(); }

// Windows gives large pages only to privileged programs, and only all at once.
void use_huge_pages_where_dense(void *, std::size_t) noexcept {}
void forget_huge_pages(void *) noexcept {}
void expect_dense_use(const void *, std::size_t) noexcept {}
void expect_launch(std::span<const std::byte>, std::uint64_t) noexcept {}

} // namespace sheaf
