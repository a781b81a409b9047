// The three things a stream can do. Descriptions hold addresses and bytes, never SYCL objects.
#pragma once

#include "support/processor/float_mode.hpp"

#include <sheaf/abi/kernel.hpp>

#include <algorithm>
#include <cstddef>
#include <span>

namespace sheaf::backend {

class device;
class kernel;

enum class memory_kind {
  pageable, ///< host memory that this back end did not allocate
  host,     ///< pinned
  shared,
  device
};

/// A box of bytes. A plain run has one row and one slice.
struct extent {
  std::size_t row_bytes = 0;
  std::size_t rows = 1;
  std::size_t slices = 1;

  std::size_t total_bytes() const { return row_bytes * rows * slices; }
  bool is_one_row() const { return rows == 1 && slices == 1; }

  template <class Visit> void for_each_row(const Visit &visit) const {
    for (std::size_t slice = 0; slice < slices; ++slice)
      for (std::size_t row = 0; row < rows; ++row) visit(row, slice);
  }
  /// Whole rows of one slice, or part of one row. The box is not empty.
  extent tile_within(std::size_t most_bytes) const {
    const std::size_t width = std::min(row_bytes, most_bytes);
    return {width, std::min(most_bytes / width, rows)};
  }
  /// Calls `visit(column_bytes, row, slice, size)`. The tiles at the far edges may be smaller.
  template <class Visit> void for_each_tile(const extent &tile, const Visit &visit) const {
    for (std::size_t slice = 0; slice < slices; ++slice)
      for (std::size_t row = 0; row < rows; row += tile.rows)
        for (std::size_t column = 0; column < row_bytes; column += tile.row_bytes)
          visit(column, row, slice,
                extent{std::min(tile.row_bytes, row_bytes - column),
                       std::min(tile.rows, rows - row)});
  }
};

/// A box's corner in an image whose layout only the driver knows.
struct opaque_corner {
  void *image = nullptr;
  std::size_t column_bytes = 0;
  std::size_t row = 0;
  std::size_t slice = 0;
};

/// Where a box lies. A pitch matters only if the box has several rows, or slices.
struct strided_memory {
  std::byte *first = nullptr;
  std::size_t row_pitch_bytes = 0;
  std::size_t slice_pitch_bytes = 0;
  memory_kind kind = memory_kind::pageable;
  /// The device that allocated the memory, always of the same back end; null for pageable memory.
  device *owner = nullptr;
  /// Stands in for the address and the pitches. Only the owner's streams get an opaque corner.
  opaque_corner opaque{};

  bool is_opaque() const { return opaque.image != nullptr; }

  std::byte *row(std::size_t row, std::size_t slice) const {
    return first + row * row_pitch_bytes + slice * slice_pitch_bytes;
  }
  /// The same memory from a later corner on, opaque or not.
  strided_memory moved(std::size_t column_bytes, std::size_t rows, std::size_t slices) const {
    strided_memory result = *this;
    if (is_opaque())
      result.opaque = {opaque.image, opaque.column_bytes + column_bytes, opaque.row + rows,
                       opaque.slice + slices};
    else
      result.first = row(rows, slices) + column_bytes;
    return result;
  }
};

/// Never empty. Rows that are adjacent on both sides have been merged, unless a side is opaque.
struct strided_copy {
  strided_memory destination;
  strided_memory source;
  extent size;
};

/// Never empty. The pattern has any size and the destination any alignment; each row holds a whole
/// number of patterns. The destination is pageable only on a device that `shares_host_memory`.
struct pattern_fill {
  strided_memory destination;
  extent size;
  std::span<const std::byte> pattern;
};

/// Never empty, and already checked against the device's and the kernel's limits.
struct kernel_launch {
  /// From `device::load` on the stream's device.
  const kernel *code = nullptr;
  /// `closure_size` bytes, which the stream copies.
  const void *closure = nullptr;
  abi::launch_geometry geometry{};
  /// For local accessors; the descriptor's `group_memory_bytes` come on top.
  std::size_t local_bytes = 0;
  /// What the kernel may use of `__sheaf_launch_scratch()`, the zeroed prefix included. The stream
  /// owns that block and grows it without waiting for earlier work.
  std::size_t scratch_bytes = 0;
  /// The submitter's mode, since another thread may be the one to enqueue the launch.
  denormal_mode denormals{};
  /// All groups must run at once. There are at most `device::concurrent_groups`.
  bool is_cooperative = false;
};

} // namespace sheaf::backend
