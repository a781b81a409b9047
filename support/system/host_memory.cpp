#include "support/system/host_memory.hpp"

#include "support/rounding.hpp"
#include "support/system/huge_pages.hpp"
#include "support/system/pages.hpp"

#include <algorithm>
#include <atomic>
#include <cstdint>

/// Every sanitizer that replaces `malloc` defines this.
extern "C" [[gnu::weak]] std::size_t __sanitizer_get_allocated_size(const void *block);

namespace sheaf {
namespace {

constexpr std::size_t least_alignment = 128;
constexpr std::size_t address_space_bytes = std::size_t{1} << 47;

/// Arrays that all start on a huge page put their i-th elements in the same set of every cache. So
/// each array starts a little further into its first page than the one before.
std::size_t next_stagger(std::size_t alignment) {
  constexpr std::size_t step = small_page_bytes + 5 * least_alignment;
  constexpr std::size_t positions = 32;
  static std::atomic<std::size_t> count;
  const std::size_t stagger = count.fetch_add(1, std::memory_order_relaxed) % positions * step;
  return stagger / alignment * alignment;
}

std::size_t offset_in(std::size_t unit, const void *address) {
  return reinterpret_cast<std::uintptr_t>(address) % unit;
}

void *map_aligned_to_huge_page(std::size_t bytes, std::size_t alignment) {
  const std::size_t stagger = next_stagger(alignment);
  const std::size_t length = stagger + bytes;
  std::byte *const start = map_pages(length, std::max(alignment, huge_page_bytes));
  if (!start) return nullptr;
  use_huge_pages_where_dense(start, round_up(length, small_page_bytes));
  return start + stagger;
}

/// A sanitizer guards only what comes from `malloc`.
bool gets_own_mapping(std::size_t bytes) {
  return bytes >= huge_page_bytes && !__sanitizer_get_allocated_size;
}

/// A sanitizer's `malloc` ends the process where the C library's would return null.
bool can_be_mapped(std::size_t bytes) {
  std::byte *const trial = map_pages(bytes, system_page_bytes());
  if (trial) unmap_pages(trial, bytes);
  return trial != nullptr;
}

} // namespace

void *allocate_host_memory(std::size_t bytes, std::size_t alignment) noexcept {
  if (bytes >= address_space_bytes || alignment >= address_space_bytes) return nullptr;
  alignment = std::max(alignment, least_alignment);
  if (host_allocator::replacement) return host_allocator::replacement->allocate(bytes, alignment);
  if (gets_own_mapping(bytes)) return map_aligned_to_huge_page(bytes, alignment);
  if (bytes >= huge_page_bytes && !can_be_mapped(bytes + alignment)) return nullptr;
  return allocate_aligned(std::max<std::size_t>(bytes, 1), alignment);
}

void free_host_memory(void *first, std::size_t bytes) noexcept {
  if (host_allocator::replacement) return host_allocator::replacement->deallocate(first);
  if (!gets_own_mapping(bytes)) return free_aligned(first);
  const std::size_t stagger = offset_in(huge_page_bytes, first);
  std::byte *const start = static_cast<std::byte *>(first) - stagger;
  forget_huge_pages(start);
  unmap_pages(start, stagger + bytes);
}

} // namespace sheaf
