#include "support/system/thread_stack.hpp"

#include "support/processor/stack_switch.hpp"
#include "support/system/windows/win32.hpp"

#include <bit>

namespace sheaf {

thread_stack thread_stack::of_this_thread() {
  ULONG_PTR lowest = 0, end = 0;
  GetCurrentThreadStackLimits(&lowest, &end);
  return {lowest, end - lowest};
}

// All of it is committed, so that it needs no guard page to grow.
std::span<std::byte> map_stack(std::size_t bytes, std::size_t guard_bytes) noexcept {
  auto *const first =
      static_cast<std::byte *>(VirtualAlloc(nullptr, bytes, MEM_RESERVE, PAGE_NOACCESS));
  if (!first) return {};
  if (VirtualAlloc(first + guard_bytes, bytes - guard_bytes, MEM_COMMIT, PAGE_READWRITE))
    return {first, bytes};
  VirtualFree(first, 0, MEM_RELEASE);
  return {};
}

// Exceptions are not dispatched to frames outside the limits in the thread's environment block, and
// the system's stack probes touch every page from the lower limit down to a new frame.
void call_on_stack(std::span<std::byte> stack, void (*function)(void *) noexcept, void *argument) {
  constexpr std::size_t allocation_offset = 0x1478;
  auto *const limits = reinterpret_cast<NT_TIB *>(NtCurrentTeb());
  void *&allocation =
      *reinterpret_cast<void **>(reinterpret_cast<std::byte *>(limits) + allocation_offset);
  void *const top = stack.data() + stack.size();

  void *const own_top = std::exchange(limits->StackBase, top);
  void *const own_limit = std::exchange(limits->StackLimit, stack.data());
  void *const own_allocation = std::exchange(allocation, stack.data());
  // Wine sorts these records among the frames by their addresses. All ones ends their list.
  auto *const own_records = std::exchange(
      limits->ExceptionList, std::bit_cast<decltype(limits->ExceptionList)>(~std::uintptr_t{0}));
  sheaf_call_on_stack(argument, function, top);
  limits->ExceptionList = own_records;
  limits->StackBase = own_top;
  limits->StackLimit = own_limit;
  allocation = own_allocation;
}

} // namespace sheaf
