// The rest of the C library that must not be the real one: what an execution allocates or registers
// has to vanish with it.
#include "tests/memory_order/model/model.hpp"

#include <csignal>
#include <cstdlib>
#include <cstring>

#include <pthread.h>
#include <sys/mman.h>

namespace model = sheaf::model;

extern "C" {

void *malloc(std::size_t bytes) noexcept { return model::allocate(bytes, 1); }
void *calloc(std::size_t count, std::size_t bytes) noexcept {
  return model::allocate(count * bytes, 1);
}
void *aligned_alloc(std::size_t alignment, std::size_t bytes) noexcept {
  return model::allocate(bytes, alignment);
}
void free(void *first) noexcept { model::release(first, __builtin_return_address(0)); }

/// Without a stack of its own for kernels, a waiting thread stays on its fibre's.
void *mmap(void *, std::size_t, int, int, int, off_t) noexcept { return MAP_FAILED; }

/// What -femulated-tls makes of a `thread_local` variable.
struct emulated_variable {
  std::size_t bytes, alignment;
  void **by_thread;
  const void *first_value;
};

void *__emutls_get_address(emulated_variable *variable) {
  if (!variable->by_thread)
    variable->by_thread = static_cast<void **>(calloc(model::most_threads, sizeof(void *)));
  void *&own = variable->by_thread[model::this_thread()];
  if (own) return own;
  own = model::allocate(variable->bytes, variable->alignment);
  return variable->first_value ? std::memcpy(own, variable->first_value, variable->bytes) : own;
}

int on_exit(void (*)(int, void *), void *) noexcept { return 0; }
int __cxa_atexit(void (*)(void *), void *, void *) noexcept { return 0; }
int __cxa_thread_atexit(void (*)(void *), void *, void *) noexcept { return 0; }
int pthread_atfork(void (*)(), void (*)(), void (*)()) noexcept { return 0; }
int pthread_key_create(pthread_key_t *, void (*)(void *)) noexcept { return 0; }
int pthread_setspecific(pthread_key_t, const void *) noexcept { return 0; }
int pthread_setname_np(pthread_t, const char *) noexcept { return 0; }
int pthread_sigmask(int, const sigset_t *, sigset_t *) noexcept { return 0; }
int sched_setaffinity(pid_t, std::size_t, const cpu_set_t *) noexcept { return 0; }

void abort() noexcept { model::fail("abort", __builtin_return_address(0)); }

} // extern "C"
