// sheaf.dll holds the program's C++ library, and is linked with `--wrap` for these functions. So it
// sees each `std::condition_variable` and `std::future` that is waited for without a limit, and
// each of its own mutexes.
#include "support/system/windows/endless_sleep.hpp"

#include <array>
#include <chrono>

#include <pthread.h>

namespace {

/// Conditions that share a counter only make each other's sleepers seem woken.
sheaf::futex_word &notifications_of(const pthread_cond_t *condition) {
  static constinit std::array<sheaf::futex_word, 4093> counters{};
  return counters[reinterpret_cast<std::uintptr_t>(condition) / sizeof *condition %
                  counters.size()];
}

/// The first reading looks a function up, under the loader's lock. A thread that did so later, with
/// a mutex, could deadlock with a DLL's static object.
[[gnu::constructor]] void find_clock() { static_cast<void>(std::chrono::system_clock::now()); }

} // namespace

// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" {

int __real_pthread_cond_wait(pthread_cond_t *, pthread_mutex_t *);
int __real_pthread_cond_signal(pthread_cond_t *);
int __real_pthread_cond_broadcast(pthread_cond_t *);
int __real_pthread_mutex_lock(pthread_mutex_t *);

// A thread that Windows has ended keeps its mutexes for ever.
int __wrap_pthread_mutex_lock(pthread_mutex_t *mutex) {
  if (!sheaf::other_threads_are_gone()) return __real_pthread_mutex_lock(mutex);
  if (pthread_mutex_trylock(mutex) != 0) sheaf::end_for_lack_of_threads();
  return 0;
}

int __wrap_pthread_cond_wait(pthread_cond_t *condition, pthread_mutex_t *mutex) {
  const sheaf::futex_word &count = notifications_of(condition);
  const sheaf::endless_sleep noted(count, count.load());
  return __real_pthread_cond_wait(condition, mutex);
}

// A notification waits for sleepers to answer, which those that Windows has ended never do.
int __wrap_pthread_cond_signal(pthread_cond_t *condition) {
  ++notifications_of(condition);
  return sheaf::other_threads_are_gone() ? 0 : __real_pthread_cond_signal(condition);
}

int __wrap_pthread_cond_broadcast(pthread_cond_t *condition) {
  ++notifications_of(condition);
  return sheaf::other_threads_are_gone() ? 0 : __real_pthread_cond_broadcast(condition);
}
}
// NOLINTEND(bugprone-reserved-identifier)
