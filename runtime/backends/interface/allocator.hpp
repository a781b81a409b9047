// One device's device, pinned and shared memory, from its driver.
//
// A driver waits for the whole device when it frees a block, and takes a millisecond to pin one. So
// freed blocks are kept for the allocations that follow: a small share always, and the rest until
// the driver is idle or memory is short.
#pragma once

#include "runtime/backends/interface/activity.hpp"
#include "runtime/backends/interface/operations.hpp"

#include <optional>
#include <set>

namespace sheaf::backend {

struct memory_traits {
  std::uint64_t device_bytes;
  /// The alignment that the driver gives every block.
  std::size_t driver_alignment;
  bool shared_is_pinned = false;
  /// Device memory is the host's, as on a CPU.
  bool is_on_host = false;
  /// The largest block that the driver gives.
  std::uint64_t most_block_bytes = UINT64_MAX;
};

/// Thread-safe.
class allocator {
public:
  allocator(const memory_traits &traits, activity &streams);
  virtual ~allocator() = default;

  /// As `device::allocate` and `device::deallocate`.
  void *allocate(memory_kind kind, std::size_t bytes, std::size_t alignment);
  void deallocate(memory_kind kind, void *memory, std::size_t bytes) noexcept;
  /// For when the driver has no room for something of its own. May wait for the whole device. False
  /// if there was nothing to give back.
  bool make_room() noexcept { return !m_streams.is_held_by_caller() && make_room_in(m_device); }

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
    /// No more than this is taken from the driver.
    std::uint64_t capacity;
    /// The limit on spare bytes while the driver is idle.
    std::size_t most_spare_bytes;
    /// The limit on spare bytes while the driver is busy. The host does not say when its memory is
    /// short.
    std::uint64_t most_waiting_bytes;
    std::uint64_t most_block_bytes;

    /// Includes the spares.
    std::uint64_t taken_bytes = 0;
    std::size_t spare_bytes = 0;
    /// Numbered in the order in which they were freed.
    std::map<std::uint64_t, block> spares{};
    std::set<std::pair<std::size_t, std::uint64_t>> spares_by_size{};
    std::uint64_t spares_made = 0;
    bool awaits_trim = false;

    std::size_t block_bytes(std::size_t wanted) const;
    bool exceeds(std::size_t bytes) const;
    block take_spare(std::uint64_t number);
  };

  heap &heap_of(memory_kind kind);
  /// The smallest spare of at least `least` bytes, unless it has more than `most`.
  std::optional<block> reuse(heap &from, std::size_t least, std::size_t most);
  std::optional<block> take_fresh(heap &from, std::size_t bytes);
  std::optional<block> take_block(heap &from, std::size_t bytes);
  /// Frees the oldest spares until at most `bytes` are left.
  void trim(heap &spared, std::size_t bytes) noexcept;
  bool make_room_in(heap &full) noexcept;

  const memory_traits m_traits;
  activity &m_streams;

  /// Held while room is made, so that nobody gives up on memory that is on its way back.
  std::mutex m_shortage_mutex;
  std::atomic<std::uint64_t> m_releases = 0;

  std::mutex m_mutex;
  heap m_device, m_pinned, m_shared;
  /// The blocks that cannot be worked out from their allocation's address and size.
  std::map<void *, block> m_irregular;
};

} // namespace sheaf::backend
