#include "runtime/backends/cpu/runner.hpp"

#include "runtime/backend/host_memory.hpp"

#include <sheaf/abi/cpu.hpp>

#include <algorithm>
#include <cstring>

#include <sys/mman.h>

extern "C" void sheaf_call_on_stack(void *argument, void (*function)(void *) noexcept, void *top);

// The frame pointer and the unwind rules let debuggers and profilers walk back to the caller.
asm(R"(
  .pushsection .text
  .p2align 4
  .globl sheaf_call_on_stack
  .hidden sheaf_call_on_stack
  .type sheaf_call_on_stack, @function
sheaf_call_on_stack:
  .cfi_startproc
  pushq %rbp
  .cfi_def_cfa_offset 16
  .cfi_offset %rbp, -16
  movq %rsp, %rbp
  .cfi_def_cfa_register %rbp
  movq %rdx, %rsp
  callq *%rsi
  leave
  .cfi_def_cfa %rsp, 8
  retq
  .cfi_endproc
  .size sheaf_call_on_stack, . - sheaf_call_on_stack
  .popsection
)");

namespace sheaf::backend::cpu {

workspace::~workspace() { free_host_memory(m_first, m_bytes); }

std::byte *workspace::grow(std::size_t bytes, std::size_t zeroed_bytes) noexcept {
  static_assert(abi::cpu_frame_alignment <= abi::local_memory_alignment);
  bytes = std::max({bytes, zeroed_bytes, 2 * m_bytes});
  void *const larger = allocate_host_memory(bytes, abi::local_memory_alignment);
  if (!larger) return nullptr;
  free_host_memory(m_first, m_bytes);
  m_first = static_cast<std::byte *>(std::memset(larger, 0, zeroed_bytes));
  m_bytes = bytes;
  return m_first;
}

void runner::call_on_kernel_stack(void (*function)(void *) noexcept, void *argument) {
  if (!m_stack) {
    constexpr std::size_t guard_bytes = std::size_t{1} << 20;
    void *const mapping = mmap(nullptr, kernel_stack_bytes, PROT_READ | PROT_WRITE,
                               MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    // With address space that short, the thread's own stack is the best there is.
    if (mapping == MAP_FAILED) return function(argument);
    mprotect(mapping, guard_bytes, PROT_NONE);
    madvise(mapping, kernel_stack_bytes, MADV_NOHUGEPAGE);
    m_stack = static_cast<std::byte *>(mapping);
  }
  sheaf_call_on_stack(argument, function, m_stack + kernel_stack_bytes);
}

} // namespace sheaf::backend::cpu
