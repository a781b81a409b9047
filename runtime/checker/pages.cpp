#include "runtime/checker/pages.hpp"

#include "runtime/checker/report.hpp"

#include <sys/mman.h>

namespace sheaf::checker {

page &page_at(std::uintptr_t address) {
  if (page *const known = find_page(address)) return *known;

  constexpr std::size_t leaf_bytes = sizeof(page) << leaf_bits;
  void *const fresh = mmap(nullptr, leaf_bytes, PROT_READ | PROT_WRITE,
                           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (fresh == MAP_FAILED) give_up("there is no memory left for the checker's own records");
  page *none = nullptr;
  if (!page_leaves[address >> (page_shift + leaf_bits)].compare_exchange_strong(
          none, static_cast<page *>(fresh)))
    munmap(fresh, leaf_bytes);
  return *find_page(address);
}

std::unique_lock<std::mutex> lock_page(std::uintptr_t address) {
  struct alignas(64) stripe {
    std::mutex mutex;
  };
  static constinit stripe stripes[251];
  return std::unique_lock(stripes[(address >> page_shift) % std::size(stripes)].mutex);
}

void watch_pages(std::uintptr_t first, std::size_t bytes) {
  for_each_page(first, bytes, [](std::uintptr_t start, std::uint16_t, std::uint16_t) {
    page_at(start).is_watched.store(true, std::memory_order_relaxed);
  });
}

std::shared_ptr<allocation> owner_of(std::uintptr_t address) {
  const page *const found = find_page(address);
  if (!found) return nullptr;
  const auto lock = lock_page(address);
  return found->owner;
}

} // namespace sheaf::checker
