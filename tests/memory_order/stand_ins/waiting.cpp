// The C library's threads, locks and futexes, for the subject alone.
//
// Each gives the least order that C++ promises. A lock only acquires and an unlock only releases,
// where x86 makes both a full fence, and a wake-up orders nothing. No wait ever times out, so a
// lost wake-up is a deadlock.
// LINT: alone
#include "tests/memory_order/model/model.hpp"

#include <cerrno>
#include <cstdarg>

#include <linux/futex.h>
#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace model = sheaf::model;
using std::memory_order;

namespace {

bool try_lock(const void *word) {
  return model::compare_exchange({word, 4, nullptr}, 0, 1, memory_order::acquire,
                                 memory_order::relaxed) == 0;
}

int lock(const void *word) {
  while (!try_lock(word)) model::sleep_on(word);
  return 0;
}

int unlock(const void *word) {
  model::store({word, 4, nullptr}, 0, memory_order::release);
  model::wake(word);
  return 0;
}

int wake(const void *key, int threads) {
  model::allow_switch();
  model::wake(key, threads);
  return 0;
}

int yield() {
  model::yield();
  return 0;
}

/// The first byte of a guard says that its static variable is ready.
const void *lock_of(const std::uint64_t *guard) {
  return reinterpret_cast<const std::uint32_t *>(guard) + 1;
}

} // namespace

extern "C" {

/// Otherwise the standard library would count references without atomics.
char __libc_single_threaded = 0;

int pthread_create(pthread_t *made, const pthread_attr_t *, void *(*body)(void *),
                   void *argument) noexcept {
  *made = model::start_thread(body, argument) + 1;
  return 0;
}
int pthread_join(pthread_t thread, void **) {
  model::join(thread - 1);
  return 0;
}
pthread_t pthread_self() noexcept { return model::this_thread() + 1; }
pid_t gettid() noexcept { return model::this_thread() + 1; }
int clock_gettime(clockid_t, timespec *now) noexcept {
  *now = {};
  return 0;
}
int sched_yield() noexcept { return yield(); }
int nanosleep(const timespec *, timespec *) { return yield(); }

int pthread_mutex_lock(pthread_mutex_t *mutex) noexcept { return lock(mutex); }
int pthread_mutex_trylock(pthread_mutex_t *mutex) noexcept { return try_lock(mutex) ? 0 : EBUSY; }
int pthread_mutex_unlock(pthread_mutex_t *mutex) noexcept { return unlock(mutex); }
int pthread_rwlock_rdlock(pthread_rwlock_t *mutex) noexcept { return lock(mutex); }
int pthread_rwlock_wrlock(pthread_rwlock_t *mutex) noexcept { return lock(mutex); }
int pthread_rwlock_unlock(pthread_rwlock_t *mutex) noexcept { return unlock(mutex); }

int pthread_cond_wait(pthread_cond_t *condition, pthread_mutex_t *mutex) {
  unlock(mutex);
  model::sleep_on(condition);
  return lock(mutex);
}
int pthread_cond_clockwait(pthread_cond_t *condition, pthread_mutex_t *mutex, clockid_t,
                           const timespec *) {
  return pthread_cond_wait(condition, mutex);
}
int pthread_cond_signal(pthread_cond_t *condition) noexcept { return wake(condition, 1); }
int pthread_cond_broadcast(pthread_cond_t *condition) noexcept {
  return wake(condition, model::most_threads);
}

int __cxa_guard_acquire(std::uint64_t *guard) {
  lock(lock_of(guard));
  if (model::load({guard, 1, nullptr}, memory_order::relaxed) == 0) return 1;
  return unlock(lock_of(guard));
}
void __cxa_guard_release(std::uint64_t *guard) {
  model::store({guard, 1, nullptr}, 1, memory_order::release);
  unlock(lock_of(guard));
}
void __cxa_guard_abort(std::uint64_t *guard) { unlock(lock_of(guard)); }

long syscall(long number, ...) noexcept {
  if (number != SYS_futex) model::fail("an unknown system call", __builtin_return_address(0));
  std::va_list arguments;
  va_start(arguments, number);
  const auto *const word = va_arg(arguments, const std::uint32_t *);
  const int command = va_arg(arguments, int) & FUTEX_CMD_MASK;
  const std::uint32_t value = va_arg(arguments, std::uint32_t);
  va_end(arguments);
  if (command == FUTEX_WAKE) return wake(word, value);
  // The kernel compares the latest value, and sleeps in the same step.
  model::allow_switch();
  *word == value ? model::sleep_on(word) : model::yield();
  return 0;
}

} // extern "C"
