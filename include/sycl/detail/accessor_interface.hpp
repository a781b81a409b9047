// Subscripts, sizes and iterators: what all kinds of accessor have in common.
#pragma once

#include <sycl/detail/buffer_access.hpp>
#include <sycl/multi_ptr.hpp>

#include <iterator>
#include <limits>

namespace sycl {

template <class T, access::address_space Space> class atomic;

namespace property {
struct no_init : detail::property_tag<detail::property_id::no_init> {};
} // namespace property
inline constexpr property::no_init no_init;

namespace detail {

/// A 0-dimensional accessor is kept as a 1-dimensional one with one element.
constexpr int at_least_1d(int dimensions) { return dimensions == 0 ? 1 : dimensions; }

template <class T, access_mode Mode>
using accessed_value = std::conditional_t<Mode == access_mode::read, const T, T>;

/// Walks a window of a multi-dimensional buffer in row-major order.
template <class Value, int Dimensions> class window_iterator {
public:
  using iterator_category = std::random_access_iterator_tag;
  using value_type = std::remove_const_t<Value>;
  using difference_type = std::ptrdiff_t;
  using pointer = Value *;
  using reference = Value &;

  window_iterator() = default;
  window_iterator(Value *first, range<Dimensions> whole, range<Dimensions> window,
                  difference_type position)
      : m_first(first), m_whole(whole), m_window(window), m_position(position) {}

  template <class V = Value, std::enable_if_t<!std::is_const_v<V>, int> = 0>
  operator window_iterator<const V, Dimensions>() const {
    return {m_first, m_whole, m_window, m_position};
  }

  reference operator*() const {
    if (m_window == m_whole) return m_first[m_position];
    id<Dimensions> index;
    std::size_t rest = m_position;
    if constexpr (Dimensions == 3) {
      index[2] = rest % m_window[2];
      rest /= m_window[2];
    }
    index[1] = rest % m_window[1];
    index[0] = rest / m_window[1];
    return m_first[linear_index(index, m_whole)];
  }
  pointer operator->() const { return std::addressof(**this); }
  reference operator[](difference_type n) const { return *(*this + n); }

  window_iterator &operator+=(difference_type n) {
    m_position += n;
    return *this;
  }
  window_iterator &operator-=(difference_type n) { return *this += -n; }
  window_iterator &operator++() { return *this += 1; }
  window_iterator &operator--() { return *this -= 1; }
  window_iterator operator++(int) { return ++*this - 1; }
  window_iterator operator--(int) { return --*this + 1; }
  friend window_iterator operator+(window_iterator it, difference_type n) { return it += n; }
  friend window_iterator operator+(difference_type n, window_iterator it) { return it += n; }
  friend window_iterator operator-(window_iterator it, difference_type n) { return it -= n; }

#define SHEAF_ON_POSITIONS(Result, op)                                                             \
  friend Result operator op(const window_iterator &a, const window_iterator &b) {                  \
    return a.m_position op b.m_position;                                                           \
  }
  SHEAF_ON_POSITIONS(difference_type, -)
  SHEAF_ON_POSITIONS(bool, ==)
  SHEAF_ON_POSITIONS(bool, !=)
  SHEAF_ON_POSITIONS(bool, <)
  SHEAF_ON_POSITIONS(bool, >)
  SHEAF_ON_POSITIONS(bool, <=)
  SHEAF_ON_POSITIONS(bool, >=)
#undef SHEAF_ON_POSITIONS

private:
  Value *m_first = nullptr;
  range<Dimensions> m_whole;
  range<Dimensions> m_window;
  difference_type m_position = 0;
};

// What a subscript yields.
struct plain_elements {
  template <class Value> static Value &at(Value *element) { return *element; }
};
template <access::address_space Space> struct atomic_elements {
  template <class Value> static auto at(Value *element) {
    return atomic<Value, Space>(multi_ptr<Value, Space>(element));
  }
};
template <access_mode Mode, access::address_space Space>
using elements_for =
    std::conditional_t<Mode == access_mode::atomic, atomic_elements<Space>, plain_elements>;

/// `a[i]` of a multi-dimensional accessor, which awaits `Remaining` more subscripts.
template <class Value, int Remaining, class Elements> struct partial_subscript {
  Value *first;
  std::size_t row_length;

  decltype(auto) operator[](std::size_t index) const {
    if constexpr (Remaining == 1)
      return Elements::at(first + index);
    else
      return partial_subscript<Value, 1, Elements>{first + index * row_length, 0};
  }
};

/// Only a 0-dimensional accessor converts to its element. The conversion is no template, since
/// built-in operators would not find one.
template <class View, class Result, bool IsScalar> class scalar_conversion : public View {
public:
  using View::View;
};
template <class View, class Result> class scalar_conversion<View, Result, true> : public View {
public:
  using View::View;
  operator Result() const {
    if constexpr (std::is_reference_v<Result>)
      return *this->first();
    else
      return Result(multi_ptr<typename View::value, View::space>(this->first()));
  }
};

/// `View` says where the elements are, through `first()`, `whole()`, `window()` and `identity()`.
template <class View, class Value, int Dimensions, access_mode Mode>
class accessor_interface
    : public scalar_conversion<
          View,
          std::conditional_t<Mode == access_mode::atomic, atomic<Value, View::space>, Value &>,
          Dimensions == 0> {
  using base = typename accessor_interface::scalar_conversion;
  using elements = elements_for<Mode, View::space>;
  static constexpr int rank = at_least_1d(Dimensions);
  template <class V>
  using iterator_to = std::conditional_t<rank == 1, V *, window_iterator<V, rank>>;

public:
  using value_type = Value;
  using reference = Value &;
  using const_reference = const Value &;
  using iterator = iterator_to<Value>;
  using const_iterator = iterator_to<const Value>;
  using reverse_iterator = std::reverse_iterator<iterator>;
  using const_reverse_iterator = std::reverse_iterator<const_iterator>;
  using difference_type = std::ptrdiff_t;
  using size_type = std::size_t;

  using base::base;

  size_type size() const noexcept { return this->window().size(); }
  size_type byte_size() const noexcept { return size() * sizeof(Value); }
  size_type max_size() const noexcept { return std::numeric_limits<difference_type>::max(); }
  bool empty() const noexcept { return size() == 0; }
  std::size_t get_size() const { return byte_size(); }
  std::size_t get_count() const { return size(); }
  range<rank> get_range() const { return this->window(); }

  decltype(auto) operator[](id<rank> index) const {
    static_assert(Dimensions > 0, "a 0-dimensional accessor has no subscript");
    return elements::at(this->first() + linear_index(index, this->whole()));
  }
  template <class Index, std::enable_if_t<std::is_convertible_v<Index, std::size_t> &&
                                              std::is_copy_constructible_v<Index>,
                                          int> = 0>
  decltype(auto) operator[](Index subscript) const {
    static_assert(Dimensions > 0, "a 0-dimensional accessor has no subscript");
    const auto index = static_cast<std::size_t>(subscript);
    if constexpr (rank == 1) {
      return elements::at(this->first() + index);
    } else {
      const range<rank> whole = this->whole();
      const std::size_t stride = rank == 2 ? whole[1] : whole[1] * whole[rank - 1];
      return partial_subscript<Value, rank - 1, elements>{this->first() + index * stride,
                                                          whole[rank - 1]};
    }
  }

  iterator begin() const noexcept { return iterator_at<Value>(0); }
  iterator end() const noexcept { return iterator_at<Value>(size()); }
  const_iterator cbegin() const noexcept { return iterator_at<const Value>(0); }
  const_iterator cend() const noexcept { return iterator_at<const Value>(size()); }
  reverse_iterator rbegin() const noexcept { return reverse_iterator(end()); }
  reverse_iterator rend() const noexcept { return reverse_iterator(begin()); }
  const_reverse_iterator crbegin() const noexcept { return const_reverse_iterator(cend()); }
  const_reverse_iterator crend() const noexcept { return const_reverse_iterator(cbegin()); }

  friend bool operator==(const accessor_interface &a, const accessor_interface &b) noexcept {
    return a.identity() == b.identity();
  }
  friend bool operator!=(const accessor_interface &a, const accessor_interface &b) noexcept {
    return !(a == b);
  }

protected:
  /// The parameter of `operator=`, which only a writable 0-dimensional accessor has.
  struct not_assignable {
    explicit not_assignable(private_tag);
  };
  using assigned_value =
      std::conditional_t<Dimensions == 0 && !std::is_const_v<Value>, Value, not_assignable>;

private:
  template <class V> iterator_to<V> iterator_at(std::size_t position) const noexcept {
    if constexpr (rank == 1)
      return this->first() + position;
    else
      return {this->first(), this->whole(), this->window(), difference_type(position)};
  }
};

/// Lets Sheaf's own headers see inside accessors.
struct accessor_access {
  template <class Accessor> static accessor_identity identity(const Accessor &subject) noexcept {
    return subject.identity();
  }
  template <class Accessor> static buffer_region region(const Accessor &subject) noexcept {
    return subject.region();
  }
  template <class Accessor> static auto *buffer_start(const Accessor &subject) noexcept {
    return subject.buffer_start();
  }
};

struct accessor_hash {
  template <class Accessor> std::size_t operator()(const Accessor &subject) const noexcept {
    return accessor_access::identity(subject);
  }
};

} // namespace detail
} // namespace sycl
