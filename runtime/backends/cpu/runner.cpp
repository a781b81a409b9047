#include "runtime/backends/cpu/runner.hpp"

#include "support/rounding.hpp"
#include "support/system/host_memory.hpp"

#include <sheaf/abi/cpu.hpp>

#include <algorithm>
#include <cstring>

namespace sheaf::backend::cpu {

namespace {

/// The vectoriser keeps a whole batch's private memory below this too.
constexpr std::size_t most_private_bytes_on_usual_stack = std::size_t{1} << 20;
/// Holds that much private memory a few times over, beside a group's variables, spills and the C
/// library's calls.
constexpr std::size_t least_stack_bytes = std::size_t{8} << 20;

} // namespace

std::size_t stack_for_private_memory(std::size_t private_bytes) {
  if (private_bytes <= most_private_bytes_on_usual_stack) return 0;
  return round_up(private_bytes, system_page_bytes()) + least_stack_bytes;
}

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

std::span<std::byte> runner::kernel_stack() noexcept {
  constexpr std::size_t guard_bytes = std::size_t{1} << 20;
  for (std::size_t bytes = kernel_stack_bytes; m_stack.empty() && bytes >= least_stack_bytes;
       bytes /= 2)
    m_stack = map_stack(bytes, guard_bytes);
  return m_stack;
}

} // namespace sheaf::backend::cpu
