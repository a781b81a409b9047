// One device's device, pinned and shared memory, from its driver.
//
// A driver may wait for the whole device when it frees a block, and takes a millisecond to pin one.
// So a small share of freed memory is kept for the allocations that follow.
#pragma once

#include "runtime/backend/operations.hpp"

#include <deque>
#include <map>
#include <mutex>

namespace sheaf::backend {

/// Thread-safe.
class allocator {
public:
  /// `driver_alignment` is what the driver gives every block.
  allocator(std::uint64_t device_bytes, std::size_t driver_alignment, bool shared_is_pinned);
  virtual ~allocator() = default;

  /// As `device`'s.
  void *allocate(memory_kind kind, std::size_t bytes, std::size_t alignment);
  void deallocate(memory_kind kind, void *memory, std::size_t bytes) noexcept;

  bool is_pinned(memory_kind kind) const;
  std::size_t spare_device_bytes();

protected:
  /// Null if memory is short.
  virtual void *ask_driver(memory_kind kind, std::size_t bytes) = 0;
  virtual void give_to_driver(memory_kind kind, void *first) noexcept = 0;

private:
  struct block {
    void *first;
    std::size_t bytes;
  };

  /// One of the driver's three kinds of memory.
  struct heap {
    memory_kind kind;
    /// No larger block is asked for.
    std::uint64_t capacity;
    std::size_t most_spare_bytes;
    /// In the order in which they were freed.
    std::deque<block> spares{};
    std::size_t spare_bytes = 0;

    std::size_t block_bytes(std::size_t wanted) const;
  };

  heap &heap_of(memory_kind kind);
  void *take_block(heap &from, std::size_t bytes);
  /// Frees the oldest spares until at most `bytes` are left. False if there were none to free.
  bool trim(heap &spared, std::size_t bytes) noexcept;

  const std::size_t m_driver_alignment;
  const bool m_shared_is_pinned;

  std::mutex m_mutex;
  heap m_device, m_pinned, m_shared;
  /// The blocks of allocations that had to be moved up to their alignment.
  std::map<void *, block> m_moved;
};

} // namespace sheaf::backend
