#pragma once

#include <cstddef>
#include <cstdint>

namespace sheaf::backend {

enum class page_access { none, read, read_write };

/// A device's addresses and its memory, obtained apart. Thread-safe.
///
/// The caller has checked that addresses, offsets and sizes are multiples of the granularity, and
/// that each range is in the state that the call expects. No work needs what a call takes away.
class virtual_memory {
public:
  /// Names a block of physical memory.
  using block = std::uint64_t;

  virtual std::size_t granularity(bool is_recommended) = 0;

  /// Any device of the platform can map memory into the result. `wish` may be null.
  virtual std::byte *reserve(std::byte *wish, std::size_t bytes) = 0;
  virtual void unreserve(std::byte *first, std::size_t bytes) = 0;

  /// Throws `failure::out_of_memory` if memory is short.
  virtual block create(std::size_t bytes) = 0;
  virtual void destroy(block, std::size_t bytes) noexcept = 0;

  /// Call `protect` next.
  virtual void map(std::byte *first, std::size_t bytes, block, std::size_t offset) = 0;
  virtual void unmap(std::byte *first, std::size_t bytes) = 0;
  /// The range lies in one mapping of this device's memory.
  virtual void protect(std::byte *first, std::size_t bytes, page_access) = 0;

protected:
  ~virtual_memory() = default;
};

} // namespace sheaf::backend
