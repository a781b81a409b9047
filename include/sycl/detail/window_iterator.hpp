// Walks a window of a multi-dimensional buffer in row-major order.
#pragma once

#include <sycl/id.hpp>

#include <iterator>

namespace sycl::detail {

template <int Dimensions> class window_position {
public:
  window_position() = default;
  window_position(range<Dimensions> whole, range<Dimensions> window)
      : m_whole(whole), m_window(window) {}

#define SHEAF_ON_POSITIONS(Result, op)                                                             \
  friend Result operator op(const window_position &a, const window_position &b) {                  \
    return a.m_position op b.m_position;                                                           \
  }
  SHEAF_ON_POSITIONS(std::ptrdiff_t, -)
  SHEAF_ON_POSITIONS(bool, ==)
  SHEAF_ON_POSITIONS(bool, !=)
  SHEAF_ON_POSITIONS(bool, <)
  SHEAF_ON_POSITIONS(bool, >)
  SHEAF_ON_POSITIONS(bool, <=)
  SHEAF_ON_POSITIONS(bool, >=)
#undef SHEAF_ON_POSITIONS

protected:
  /// In elements, from the window's first.
  std::ptrdiff_t offset() const {
    if (m_window == m_whole) return m_position;
    id<Dimensions> index;
    std::size_t rest = m_position;
    if constexpr (Dimensions == 3) {
      index[2] = rest % m_window[2];
      rest /= m_window[2];
    }
    index[1] = rest % m_window[1];
    index[0] = rest / m_window[1];
    return linear_index(index, m_whole);
  }

  std::ptrdiff_t m_position = 0;

private:
  range<Dimensions> m_whole;
  range<Dimensions> m_window;
};

template <class Value, int Dimensions> class window_iterator : public window_position<Dimensions> {
  using base = window_position<Dimensions>;

public:
  using iterator_category = std::random_access_iterator_tag;
  using value_type = std::remove_const_t<Value>;
  using difference_type = std::ptrdiff_t;
  using pointer = Value *;
  using reference = Value &;

  window_iterator() = default;
  window_iterator(Value *first, const base &position) : base(position), m_first(first) {}

  template <class V = Value, std::enable_if_t<!std::is_const_v<V>, int> = 0>
  operator window_iterator<const V, Dimensions>() const {
    return {m_first, *this};
  }

  reference operator*() const { return m_first[this->offset()]; }
  pointer operator->() const { return m_first + this->offset(); }
  reference operator[](difference_type n) const { return *(*this + n); }

  window_iterator &operator+=(difference_type n) {
    this->m_position += n;
    return *this;
  }
  window_iterator &operator-=(difference_type n) { return *this += -n; }
  window_iterator &operator++() { return *this += 1; }
  window_iterator &operator--() { return *this += -1; }
  window_iterator operator++(int) { return ++*this - 1; }
  window_iterator operator--(int) { return --*this + 1; }
  window_iterator operator+(difference_type n) const { return window_iterator(*this) += n; }
  window_iterator operator-(difference_type n) const { return *this + -n; }

private:
  Value *m_first = nullptr;
};

template <class Value, int Dimensions>
window_iterator<Value, Dimensions> operator+(std::ptrdiff_t n,
                                             const window_iterator<Value, Dimensions> &it) {
  return it + n;
}

} // namespace sycl::detail
