#pragma once

#include "runtime/backends/cpu/job.hpp"
#include "support/system/pages.hpp"
#include "support/system/thread_stack.hpp"

#include <cstddef>
#include <utility>

namespace sheaf::backend::cpu {

/// Kernels multiply their private arrays by the number of lanes. Only touched pages cost memory.
inline constexpr std::size_t kernel_stack_bytes = std::size_t{64} << 20;

/// The size of a stack for a kernel with that much private memory in each work-item, or zero if the
/// usual stack will do. No guard page is wide enough to catch an array, so the array has to fit.
std::size_t stack_for_private_memory(std::size_t private_bytes);

/// Calls `action()` on `stack`.
template <class Action> void on_stack(std::span<std::byte> stack, Action action) {
  call_on_stack(stack, [](void *stored) noexcept { (*static_cast<Action *>(stored))(); }, &action);
}

/// A block that only grows, and loses its contents when it grows.
class workspace {
public:
  workspace() = default;
  workspace(const workspace &) = delete;
  workspace &operator=(const workspace &) = delete;
  ~workspace();

  /// Null if memory is short. The first `zeroed_bytes` of a new block are zero.
  std::byte *at_least(std::size_t bytes, std::size_t zeroed_bytes = 0) noexcept {
    return m_first && bytes <= m_bytes ? m_first : grow(bytes, zeroed_bytes);
  }

  std::byte *first() const noexcept { return m_first; }
  std::size_t size() const noexcept { return m_bytes; }
  void swap(workspace &other) noexcept {
    std::swap(m_first, other.m_first);
    std::swap(m_bytes, other.m_bytes);
  }

private:
  std::byte *grow(std::size_t bytes, std::size_t zeroed_bytes) noexcept;

  std::byte *m_first = nullptr;
  std::size_t m_bytes = 0;
};

/// What a thread needs to run kernels. A worker keeps a runner for life, and a waiting thread
/// borrows one. Never destroyed, since its job never is.
class runner {
public:
  enum class role { worker, waiter };

  runner(role kind, unsigned seat, unsigned threads) : kind(kind), seat(seat), own_job(threads) {}

  /// Calls `action()` on a stack as large as a worker's, so that whether a kernel fits never
  /// depends on which thread runs it.
  template <class Action> void on_kernel_stack(Action action) {
    if (const std::span<std::byte> stack = kernel_stack(); !stack.empty())
      on_stack(stack, action);
    else
      action();
  }

  const role kind;
  /// Picks the thread's partition of each job. Waiting threads and the reserve worker share seat 0.
  const unsigned seat;
  job own_job;
  workspace group_memory;
  /// Expected length of the jobs that this worker has begun since it last saw a waiting thread.
  std::uint64_t unattended_ticks = 0;
  runner *next_spare = nullptr;

private:
  /// Empty if address space is so short that the thread's own stack is the best there is.
  std::span<std::byte> kernel_stack() noexcept;

  std::span<std::byte> m_stack;
};

} // namespace sheaf::backend::cpu
