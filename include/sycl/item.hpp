#pragma once

#include <sycl/id.hpp>

namespace sycl {

template <int Dimensions, bool WithOffset> class item {
public:
  static constexpr int dimensions = Dimensions;

  item() = delete;
  constexpr item(detail::private_tag, const id<Dimensions> &index, const range<Dimensions> &extent,
                 const id<Dimensions> &offset = {}) noexcept
      : m_index(index), m_extent(extent), m_offset(offset) {}

  id<Dimensions> get_id() const noexcept { return m_index; }
  std::size_t get_id(int dimension) const noexcept { return m_index[dimension]; }
  std::size_t operator[](int dimension) const noexcept { return m_index[dimension]; }
  range<Dimensions> get_range() const noexcept { return m_extent; }
  std::size_t get_range(int dimension) const noexcept { return m_extent[dimension]; }
  id<Dimensions> get_offset() const noexcept { return m_offset; }
  std::size_t get_offset(int dimension) const noexcept { return m_offset[dimension]; }
  std::size_t get_linear_id() const noexcept {
    return detail::linear_index(m_index - m_offset, m_extent);
  }

  template <bool Other, std::enable_if_t<Other && !WithOffset, int> = 0>
  operator item<Dimensions, Other>() const noexcept {
    return {detail::private_tag(), m_index, m_extent};
  }
  operator detail::size_if_1d<Dimensions>() const noexcept { return m_index; }

  friend bool operator==(const item &a, const item &b) noexcept {
    return a.m_index == b.m_index && a.m_extent == b.m_extent && a.m_offset == b.m_offset;
  }
  friend bool operator!=(const item &a, const item &b) noexcept { return !(a == b); }

private:
  id<Dimensions> m_index;
  range<Dimensions> m_extent;
  id<Dimensions> m_offset;
};

} // namespace sycl
