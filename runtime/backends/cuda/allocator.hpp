// One GPU's device, pinned and managed memory.
//
// The driver waits for the whole device when it frees a block, and takes a millisecond to pin one.
// So a small share of freed memory is kept for the allocations that follow.
#pragma once

#include "runtime/backends/cuda/context.hpp"

#include <deque>
#include <map>

namespace sheaf::cuda {

/// Thread-safe.
class allocator {
public:
  allocator(context &gpu, std::uint64_t device_bytes, bool shared_is_pinned);

  /// As `backend::device`'s.
  void *allocate(backend::memory_kind kind, std::size_t bytes, std::size_t alignment);
  void deallocate(backend::memory_kind kind, void *memory, std::size_t bytes) noexcept;

  bool is_pinned(backend::memory_kind kind) const;
  std::size_t spare_device_bytes();

private:
  struct block {
    void *first;
    std::size_t bytes;
  };

  /// One of the driver's three kinds of memory.
  struct heap {
    /// No larger block is asked for.
    std::uint64_t capacity;
    std::size_t most_spare_bytes;
    /// In the order in which they were freed.
    std::deque<block> spares{};
    std::size_t spare_bytes = 0;

    std::size_t block_bytes(std::size_t wanted) const;
  };

  heap &heap_of(backend::memory_kind kind);
  void *take_block(heap &from, std::size_t bytes);
  void *ask_driver(const heap &from, std::size_t bytes);
  void give_to_driver(const heap &owner, void *first) noexcept;
  /// Frees the oldest spares until at most `bytes` are left. False if there were none to free.
  bool trim(heap &spared, std::size_t bytes) noexcept;

  context &m_gpu;
  const bool m_shared_is_pinned;

  std::mutex m_mutex;
  heap m_device, m_pinned, m_managed;
  /// The blocks of allocations that had to be moved up to their alignment.
  std::map<void *, block> m_moved;
};

} // namespace sheaf::cuda
