#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace sheaf {

struct thread_stack {
  std::uintptr_t first = 0;
  std::size_t bytes = 0;

  /// Empty if the system cannot tell.
  static thread_stack of_this_thread();

  bool holds(const void *address) const {
    return reinterpret_cast<std::uintptr_t>(address) - first < bytes;
  }
};

/// Memory for a stack, which is never freed. Its first `guard_bytes` fault, and only touched pages
/// cost memory. Empty if the system refuses.
std::span<std::byte> map_stack(std::size_t bytes, std::size_t guard_bytes) noexcept;

/// Calls `function(argument)` with `stack` as the thread's stack. Its end is aligned to 16 bytes.
void call_on_stack(std::span<std::byte> stack, void (*function)(void *) noexcept, void *argument);

} // namespace sheaf
