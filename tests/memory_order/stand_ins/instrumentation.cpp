// The calls that -fsanitize=thread puts in place of the subject's accesses to memory. They go to
// the model, and the sanitizer itself is not linked.
#include "tests/memory_order/model/model.hpp"

#include <cstring>

using namespace sheaf::model;
using std::memory_order;

#define CALLER __builtin_return_address(0)

#define PLAIN(bytes)                                                                               \
  void __tsan_read##bytes(void *at) { read({at, bytes, CALLER}); }                                 \
  void __tsan_write##bytes(void *at) { write({at, bytes, CALLER}); }                               \
  void __tsan_unaligned_read##bytes(void *at) { read({at, bytes, CALLER}); }                       \
  void __tsan_unaligned_write##bytes(void *at) { write({at, bytes, CALLER}); }

#define UPDATE(bits, name, kind)                                                                   \
  std::uint##bits##_t __tsan_atomic##bits##_##name(void *at, std::uint##bits##_t operand,          \
                                                   memory_order order) {                           \
    return update({at, bits / 8, CALLER}, update_kind::kind, operand, order);                      \
  }

#define ATOMIC(bits)                                                                               \
  std::uint##bits##_t __tsan_atomic##bits##_load(void *at, memory_order order) {                   \
    return load({at, bits / 8, CALLER}, order);                                                    \
  }                                                                                                \
  void __tsan_atomic##bits##_store(void *at, std::uint##bits##_t value, memory_order order) {      \
    store({at, bits / 8, CALLER}, value, order);                                                   \
  }                                                                                                \
  std::uint##bits##_t __tsan_atomic##bits##_compare_exchange_val(                                  \
      void *at, std::uint##bits##_t expected, std::uint##bits##_t desired, memory_order success,   \
      memory_order failure) {                                                                      \
    return compare_exchange({at, bits / 8, CALLER}, expected, desired, success, failure);          \
  }                                                                                                \
  UPDATE(bits, exchange, exchange)                                                                 \
  UPDATE(bits, fetch_add, add)                                                                     \
  UPDATE(bits, fetch_sub, subtract)                                                                \
  UPDATE(bits, fetch_and, bit_and)                                                                 \
  UPDATE(bits, fetch_or, bit_or)

extern "C" {

PLAIN(1)
PLAIN(2)
PLAIN(4)
PLAIN(8)
PLAIN(16)
ATOMIC(8)
ATOMIC(32)
ATOMIC(64)

void __tsan_init() {}
void __tsan_atomic_thread_fence(memory_order order) { fence(CALLER, order); }
void __tsan_vptr_read(void **at) { read({at, sizeof *at, CALLER}); }
void __tsan_vptr_update(void **at, void *) { write({at, sizeof *at, CALLER}); }

void *__tsan_memset(void *to, int value, std::size_t bytes) {
  write({to, bytes, CALLER});
  return std::memset(to, value, bytes);
}

void *__tsan_memmove(void *to, const void *from, std::size_t bytes) {
  read({from, bytes, CALLER});
  write({to, bytes, CALLER});
  return std::memmove(to, from, bytes);
}
[[gnu::alias("__tsan_memmove")]] void *__tsan_memcpy(void *, const void *, std::size_t);

} // extern "C"
