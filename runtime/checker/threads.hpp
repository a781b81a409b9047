// What each host thread knows, and how threads pass that on. A host task counts as a thread.
#pragma once

#include "runtime/checker/window.hpp"
#include "support/system/thread_stack.hpp"

#include <utility>

#include <pthread.h>

namespace sheaf::checker {

/// The checker calls the C library, whose `free` it has replaced, and must not check itself.
class inside_checker {
public:
  static bool is_set() noexcept { return t_is_inside; }

  explicit inside_checker(bool is_inside = true) noexcept
      : m_was_inside(std::exchange(t_is_inside, is_inside)) {}
  inside_checker(const inside_checker &) = delete;
  inside_checker &operator=(const inside_checker &) = delete;
  ~inside_checker() { t_is_inside = m_was_inside; }

private:
  static inline constinit thread_local bool t_is_inside = false;
  bool m_was_inside;
};

class host_thread {
public:
  host_thread(actor self, clock knows) : self(std::move(self)), knows(std::move(knows)) {}

  static host_thread &current();
  /// Null if the thread has not yet done anything of interest.
  static host_thread *current_if_any() noexcept { return t_current; }
  /// Returns the previous current thread.
  static host_thread *make_current(host_thread *next) noexcept {
    return std::exchange(t_current, next);
  }

  /// Moves the accesses so far into the history.
  void flush();
  standpoint now();

  /// All that this thread knows and has done so far becomes known to whoever acquires `into`.
  void release(clock &into);
  void acquire(const clock &from);

  actor self;
  clock knows;
  window cells;
  /// The thread's accesses are not recorded, because it does the runtime's own work.
  bool is_muted = false;
  bool has_acquired_from_usm = false;
  /// The thread's own stack, if accesses to that stack are of no interest.
  std::uintptr_t private_first = 0, private_last = 0;
  /// What relaxed atomics carry between fences.
  clock at_release_fence, read_relaxed;

private:
  static inline constinit thread_local host_thread *t_current = nullptr;
};

thread_stack own_stack();
/// Forgets the accesses to this thread's stack beyond the caller's frame, which unrelated code will
/// use next.
void forget_dead_frames();

// These pass knowledge through the mutex or atomic at `address`.
void release_into(std::uintptr_t address, const clock &knowledge);
clock released_into(std::uintptr_t address);

/// Stands in for pthread_create, when checked code has called that function.
int start_checked_thread(decltype(pthread_create) *create, pthread_t *thread,
                         const pthread_attr_t *attributes, void *(*body)(void *), void *argument);
/// Null if checked code did not start the thread. Ask before the join, after which ids are reused.
std::shared_ptr<host_thread> take_thread(pthread_t thread);

// What checked host code says that its next call will do.
inline constinit thread_local const void *t_about_to_free = nullptr;
inline constinit thread_local bool t_about_to_start_thread = false;

} // namespace sheaf::checker
