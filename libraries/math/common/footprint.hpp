// The elements of an operand that a routine touches.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>

namespace sheaf::math {

/// `rows` runs of bytes that do not overlap.
struct byte_box {
  std::size_t offset, row_bytes, rows, pitch_bytes;
};

/// Starts at the operand's lowest address, so a stride's sign does not matter.
class footprint {
public:
  explicit footprint(std::size_t element_bytes) noexcept : m_element_bytes(element_bytes) {}

  /// `count` times this footprint, `stride` elements apart. Up to five calls can be chained.
  footprint repeated(std::int64_t count, std::int64_t stride) const noexcept;

  /// From the first byte to the last. SIZE_MAX if that is more than an address can tell.
  std::size_t span_bytes() const noexcept;
  /// The boxes cover every element, and none of the gaps.
  void for_each_box(const std::function<void(const byte_box &)> &visit) const;

private:
  struct axis {
    std::uint64_t count, stride;
  };

  std::size_t m_element_bytes;
  /// By rising stride. Each has a count above 1, and a stride above 0.
  std::array<axis, 5> m_axes{};
  std::size_t m_axis_count = 0;
};

template <class T> footprint vector_of(std::int64_t count, std::int64_t stride = 1) noexcept {
  return footprint(sizeof(T)).repeated(count, stride);
}

/// Column-major.
template <class T>
footprint matrix_of(std::int64_t rows, std::int64_t columns, std::int64_t leading) noexcept {
  return vector_of<T>(rows).repeated(columns, leading);
}

} // namespace sheaf::math
