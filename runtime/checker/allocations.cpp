#include "runtime/checker/allocations.hpp"

#include "runtime/checker/history.hpp"
#include "runtime/checker/operations.hpp"
#include "support/rounding.hpp"
#include "support/system/pages.hpp"

#include <cstdlib>
#include <deque>

#include <sys/mman.h>

namespace sheaf::checker {
namespace {

constexpr std::size_t widest_guard = std::size_t{1} << 20;
constexpr std::size_t huge_page_bytes = std::size_t{2} << 20;

/// Freed memory is given back to the system at once, so these limits bound addresses and records.
constexpr std::size_t most_retired_bytes = std::size_t{1} << 30;
constexpr std::size_t most_retired = 4096;

std::uintptr_t address_of(const void *pointer) { return reinterpret_cast<std::uintptr_t>(pointer); }

void set_owner(const allocation &subject, const std::shared_ptr<allocation> &owner) {
  for_each_page(address_of(subject.block), subject.block_bytes,
                [&](std::uintptr_t start, std::uint16_t, std::uint16_t) {
                  page &each = page_at(start);
                  const auto lock = lock_page(start);
                  each.owner = owner;
                  each.is_watched = owner != nullptr;
                });
}

std::deque<std::shared_ptr<allocation>> &retired_allocations() {
  static auto *const all = new std::deque<std::shared_ptr<allocation>>;
  return *all;
}

} // namespace

allocation::~allocation() {
  std::free(written);
  std::free(block);
}

void *allocate_guarded(std::size_t bytes, std::size_t alignment) noexcept try {
  alignment = std::max(alignment, page_bytes);
  const std::size_t guard = round_up(std::clamp(bytes / 2, page_bytes, widest_guard), page_bytes);
  const std::size_t lead = round_up(guard, alignment);
  const auto made = std::make_shared<allocation>();
  made->block_bytes = lead + round_up(bytes, page_bytes) + guard;
  if (posix_memalign(&made->block, alignment, made->block_bytes) != 0) return nullptr;

  void *const first = static_cast<std::byte *>(made->block) + lead;
  if (bytes >= huge_page_bytes) madvise(first, bytes, MADV_HUGEPAGE);
  made->first = address_of(first);
  made->bytes = bytes;
  forget_range(address_of(made->block), made->block_bytes);
  set_owner(*made, made);
  return first;
} catch (const std::bad_alloc &) {
  return nullptr;
}

void retire(void *first) noexcept {
  static constinit std::mutex mutex;
  auto &retired = retired_allocations();
  static std::size_t retired_bytes = 0;

  std::shared_ptr<allocation> subject = owner_of(address_of(first));
  // A host task may still hold accesses that race with the free, and has yet to record them.
  if (tasks_under_way == 0) forget_range(address_of(subject->block), subject->block_bytes);
  watch_pages(address_of(subject->block), subject->block_bytes);
  subject->is_freed = true;
  discard_pages(static_cast<std::byte *>(first), round_up(subject->bytes, page_bytes));
  if (subject->written)
    discard_pages(reinterpret_cast<std::byte *>(subject->written), subject->bytes);

  const std::lock_guard lock(mutex);
  retired_bytes += subject->block_bytes;
  retired.push_back(std::move(subject));
  while (retired.size() > most_retired ||
         (retired_bytes > most_retired_bytes && retired.size() > 1)) {
    const allocation &oldest = *retired.front();
    retired_bytes -= oldest.block_bytes;
    forget_range(address_of(oldest.block), oldest.block_bytes);
    set_owner(oldest, nullptr);
    retired.pop_front();
  }
}

void mark_as_usm(const void *first, backend::memory_kind kind, std::uint64_t context) noexcept {
  allocation &subject = *owner_of(address_of(first));
  subject.usm_kind = kind;
  subject.context = context;
  subject.allocated = calling_site();
  if (subject.is_device_memory())
    subject.written = static_cast<unsigned char *>(std::calloc(subject.bytes, 1));
}

} // namespace sheaf::checker
