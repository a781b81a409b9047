#include "support/system/thread_stack.hpp"

#include "support/processor/stack_switch.hpp"

#include <pthread.h>
#include <sys/mman.h>

namespace sheaf {

thread_stack thread_stack::of_this_thread() {
  pthread_attr_t attributes;
  if (pthread_getattr_np(pthread_self(), &attributes) != 0) return {};
  void *lowest = nullptr;
  std::size_t size = 0;
  pthread_attr_getstack(&attributes, &lowest, &size);
  pthread_attr_destroy(&attributes);
  return {reinterpret_cast<std::uintptr_t>(lowest), size};
}

std::span<std::byte> map_stack(std::size_t bytes, std::size_t guard_bytes) noexcept {
  void *const mapping = mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                             MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
  if (mapping == MAP_FAILED) return {};
  mprotect(mapping, guard_bytes, PROT_NONE);
  madvise(mapping, bytes, MADV_NOHUGEPAGE);
  return {static_cast<std::byte *>(mapping), bytes};
}

void call_on_stack(std::span<std::byte> stack, void (*function)(void *) noexcept, void *argument) {
  sheaf_call_on_stack(argument, function, stack.data() + stack.size());
}

} // namespace sheaf
