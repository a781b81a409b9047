// The functions of the C library that the checker intercepts. The checker must hear of all memory
// that changes hands, also from code that is not checked.
#include "runtime/checker/blind_spots.hpp"
#include "runtime/checker/operations.hpp"
#include "runtime/checker/process.hpp"
#include "runtime/checker/report.hpp"
#include "runtime/checker/threads.hpp"

#include <cerrno>
#include <cstring>
#include <deque>

#include <dlfcn.h>
#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

namespace sheaf::checker {
namespace {

constexpr std::size_t most_held_blocks = 4096;
constexpr std::size_t most_held_bytes = std::size_t{256} << 20;
constexpr std::size_t small_block = std::size_t{64} << 10;

/// The next definition of the function. Null only if the lookup itself calls the function.
template <auto &Function> auto *next(const char *name) {
  using pointer = decltype(&Function);
  static constinit std::atomic<pointer> known = nullptr;
  static constinit thread_local bool is_looking = false;
  if (!known.load(std::memory_order_relaxed) && !std::exchange(is_looking, true))
    known = reinterpret_cast<pointer>(dlsym(RTLD_NEXT, name));
  return known.load(std::memory_order_relaxed);
}

void free_now(void *block) {
  if (auto *const real = next<::free>("free")) real(block);
}

enum class interest { none, some, still_in_use };

/// Only the user's own calls are checked. The runtime frees when it knows that work is done.
interest check_release(const void *block, std::size_t bytes) {
  const auto first = reinterpret_cast<std::uintptr_t>(block);
  const bool is_users = std::exchange(t_about_to_free, nullptr) == block;
  if (!has_history(first, bytes) && !(is_users && tasks_under_way != 0)) return interest::none;
  host_thread *const self = host_thread::current_if_any();
  if (!self || self->is_muted) return interest::some;

  self->flush();
  if (!is_users) return interest::some;
  const bool is_in_use =
      !threads_are_unseen() && check_free_against_transfers(self->now(), first, bytes);
  record_range(self->now(), first, bytes,
               {.site = calling_site(), .follows_acquire = self->has_acquired_from_usm, .frees = 1},
               true);
  return is_in_use ? interest::still_in_use : interest::some;
}

/// Keeps a block from reuse for a while. A host task that has yet to touch the block then finds it
/// freed, and an access to it that is still in a thread's window is not mistaken for an access to
/// its successor.
void hold_back(void *block, std::size_t bytes) {
  static constinit std::mutex mutex;
  static auto *const held = new std::deque<std::pair<void *, std::size_t>>;
  static std::size_t held_bytes = 0;
  const auto release = [](void *oldest, std::size_t size) {
    forget_range(reinterpret_cast<std::uintptr_t>(oldest), size);
    free_now(oldest);
  };
  if (bytes > small_block && tasks_under_way == 0) return release(block, bytes);

  const std::lock_guard lock(mutex);
  held->emplace_back(block, bytes);
  held_bytes += bytes;
  while (held->size() > most_held_blocks || (held_bytes > most_held_bytes && held->size() > 1)) {
    release(held->front().first, held->front().second);
    held_bytes -= held->front().second;
    held->pop_front();
  }
}

} // namespace
} // namespace sheaf::checker

using namespace sheaf::checker;

#pragma GCC visibility push(default)
extern "C" {

void free(void *block) noexcept {
  if (!block) return;
  if (inside_checker::is_set()) return free_now(block);
  const inside_checker inside;
  const int error = errno;
  const std::size_t bytes = malloc_usable_size(block);
  switch (check_release(block, bytes)) {
  case interest::none: free_now(block); break;
  case interest::some: hold_back(block, bytes); break;
  case interest::still_in_use: break; // Leaked, or the copy would spoil the heap.
  }
  errno = error;
}

void *realloc(void *block, std::size_t bytes) noexcept {
  const std::size_t old_bytes = block ? malloc_usable_size(block) : 0;
  if (inside_checker::is_set() || bytes == 0 ||
      !has_history(reinterpret_cast<std::uintptr_t>(block), old_bytes))
    return next<::realloc>("realloc")(block, bytes);
  void *const moved = malloc(bytes);
  if (!moved) return nullptr;
  std::memcpy(moved, block, std::min(bytes, old_bytes));
  free(block);
  return moved;
}

int munmap(void *first, std::size_t bytes) noexcept {
  if (!inside_checker::is_set()) {
    const inside_checker inside;
    if (check_release(first, bytes) == interest::still_in_use) return 0;
    forget_range(reinterpret_cast<std::uintptr_t>(first), bytes);
  }
  return next<::munmap>("munmap")(first, bytes);
}

int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*body)(void *),
                   void *argument) noexcept {
  auto *const real = next<::pthread_create>("pthread_create");
  if (!std::exchange(t_about_to_start_thread, false))
    return real(thread, attributes, body, argument);
  const inside_checker inside;
  return start_checked_thread(real, thread, attributes, body, argument);
}

int pthread_join(pthread_t thread, void **result) {
  const inside_checker inside;
  const std::shared_ptr<host_thread> joined = take_thread(thread);
  const int status = next<::pthread_join>("pthread_join")(thread, result);
  if (status == 0 && joined) host_thread::current().acquire(joined->knows);
  return status;
}

// Test runners and MPI_Abort end the process from code that is not checked.
void _exit(int status) {
  end_checking_from_anywhere();
  exit_now(status);
}

void _Exit(int status) noexcept { _exit(status); }

} // extern "C"
#pragma GCC visibility pop
