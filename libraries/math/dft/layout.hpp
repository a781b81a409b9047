// Where one side of a batch of transforms lies in memory.
#pragma once

#include "libraries/math/common/footprint.hpp"

#include <vector>

namespace sheaf::math::dft {

struct axis {
  std::int64_t count, stride;
  bool operator==(const axis &) const = default;
};

/// The offset and the strides count elements.
struct layout {
  /// Reals in an element: 2 for interleaved complex numbers, and otherwise 1.
  int width = 1;
  std::int64_t offset = 0;
  /// The batch, and then each dimension.
  std::vector<axis> axes;

  bool operator==(const layout &) const = default;

  /// Whether all that follows can be computed without overflow.
  bool is_addressable() const noexcept;
  std::int64_t elements() const noexcept;
  /// The least index of any element, and the index after the greatest.
  std::int64_t lowest() const noexcept;
  std::int64_t end() const noexcept;
  /// Starts at `lowest()`.
  footprint touched(std::size_t real_bytes) const noexcept;
  bool has_overlaps() const;
  /// The same counts, row-major without gaps.
  layout dense(int new_width) const;
};

} // namespace sheaf::math::dft
