// What checked host code calls.
#include "runtime/checker/blind_spots.hpp"
#include "runtime/checker/faults.hpp"
#include "runtime/checker/operations.hpp"
#include "runtime/checker/process.hpp"
#include "runtime/checker/threads.hpp"

#include <cstring>

namespace sheaf::checker {
namespace {

using abi::check_event;

constexpr std::size_t most_pages = 256;
/// An access up to this size is taken to lie in one page when deciding whether to record it.
constexpr std::size_t small_access = 16;

/// Returns false if the access is itself a fault.
bool is_allowed(host_thread &self, const touch &use, const byte_range &range) {
  const allocation &owner = *range.owner;
  if (!owner.holds(range.first, range.bytes))
    report_outside_allocation(use, range);
  else if (owner.is_freed)
    report_freed_memory(use, self.now().knows, range);
  else if (owner.is_device_memory())
    report_host_touching_device(use, range);
  else
    return true;
  if (owner.written && use.how == verb::writes && owner.holds(range.first, range.bytes))
    std::memset(owner.written + (range.first - owner.first), 1, range.bytes);
  return false;
}

[[gnu::noinline]] void record(abi::check_site &site, std::uintptr_t address, std::size_t bytes) {
  if (inside_checker::is_set() || bytes == 0 || !is_address(address)) return;
  const inside_checker inside;
  host_thread &self = host_thread::current();
  if (self.is_muted || (address >= self.private_first && address < self.private_last)) return;

  const bool writes = (site.kind & abi::check_writes) != 0;
  const site_number where = site.file ? number_of(&site) : calling_site();
  const std::size_t offset = address % page_bytes;
  page_cells *page = self.cells.find(address);
  if (!page || !page->is_valid(offset, bytes)) {
    const std::shared_ptr<allocation> owner = owner_of(address);
    const touch use{self.self, where, writes ? verb::writes : verb::reads};
    if (owner && !is_allowed(self, use, {address, bytes, owner.get()})) return;
    if (self.cells.pages().size() >= most_pages || offset + bytes > page_bytes) self.flush();
    if (offset + bytes > page_bytes)
      return record_range(self.now(), address, bytes,
                          {.site = where, .follows_acquire = self.has_acquired_from_usm}, writes);
    page = &self.cells.admit(address, 0, owner ? owner->first + owner->bytes : UINTPTR_MAX);
    watch_pages(address, 1);
  }
  page->fit(offset, bytes);
  page->note_touched(offset, bytes);
  std::fill_n(page->open(writes ? page->writes : page->reads) + (offset >> page->shift),
              bytes >> page->shift,
              make_cell(where, site.kind) | (self.has_acquired_from_usm ? acquired_flag : 0));
}

void release(host_thread &self, std::uintptr_t address) {
  clock knowledge;
  self.release(knowledge);
  release_into(address, knowledge);
  if (owner_of(address)) host_has_released = true;
}

void acquire(host_thread &self, std::uintptr_t address) {
  self.acquire(released_into(address));
  if (!self.has_acquired_from_usm && owner_of(address)) self.has_acquired_from_usm = true;
}

void handle(check_event event, const void *object) {
  host_thread &self = host_thread::current();
  const auto address = reinterpret_cast<std::uintptr_t>(object);
  const auto mutex_in_lock = [&] {
    const auto &lock = *static_cast<const std::unique_lock<std::mutex> *>(object);
    return reinterpret_cast<std::uintptr_t>(lock.mutex()->native_handle());
  };
  switch (event) {
  case check_event::acquire: return acquire(self, address);
  case check_event::release: return release(self, address);
  case check_event::relaxed_read: return self.read_relaxed.learn(released_into(address));
  case check_event::relaxed_write: return release_into(address, self.at_release_fence);
  case check_event::acquire_fence: return self.acquire(self.read_relaxed);
  case check_event::release_fence: return self.release(self.at_release_fence);
  case check_event::acquire_through_lock: return acquire(self, mutex_in_lock());
  case check_event::release_through_lock: return release(self, mutex_in_lock());
  case check_event::start_thread: t_about_to_start_thread = true; return;
  case check_event::free: t_about_to_free = object; return;
  case check_event::exit: return end_checking_abruptly();
  case check_event::open_mp: return lose_sight_of_threads("the program uses OpenMP");
  }
}

struct once_call {
  int *once;
  void (*initialise)();
};
constinit thread_local once_call t_once{};

} // namespace
} // namespace sheaf::checker

using namespace sheaf::checker;

__thread sheaf::abi::check_site *__sheaf_check_caller = nullptr;

void __sheaf_check_host(sheaf::abi::check_site *site, const void *address,
                        std::uint64_t bytes) noexcept {
  const auto first = reinterpret_cast<std::uintptr_t>(address);
  if (bytes == sheaf::abi::check_size_of_string)
    bytes = address ? std::strlen(static_cast<const char *>(address)) + 1 : 0;
  const page *const where = find_page(first);
  if ((where && where->is_watched.load(std::memory_order_relaxed)) ||
      tasks_under_way.load(std::memory_order_relaxed) != 0 ||
      (bytes > small_access && has_history(first, bytes)))
    record(*site, first, bytes);
}

void *__sheaf_check_index(const void *element, sheaf::abi::checked_array kind,
                          std::uint32_t dimension, std::uint64_t index,
                          std::uint64_t extent) noexcept {
  // Whether the element is used cannot be seen here, and the address of the end is no fault.
  if (index > extent || (index == extent && dimension != 0)) {
    const inside_checker inside;
    report_outside_array({host_thread::current().self, calling_site(), verb::reads}, kind,
                         dimension, index, extent);
  }
  return const_cast<void *>(element);
}

void __sheaf_check_event(sheaf::abi::check_event event, const void *address) noexcept {
  if (inside_checker::is_set()) return;
  const inside_checker inside;
  handle(event, address);
}

int __sheaf_check_once(int *once, void (*initialise)()) {
  t_once = {once, initialise};
  const int status = pthread_once(once, [] {
    const once_call own = t_once;
    own.initialise();
    __sheaf_check_event(sheaf::abi::check_event::release, own.once);
  });
  __sheaf_check_event(sheaf::abi::check_event::acquire, once);
  return status;
}
