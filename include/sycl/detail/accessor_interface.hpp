// Subscripts, sizes and iterators: what all kinds of accessor have in common.
//
// A program may name thousands of accessor types. So all that can do without the element type is in
// classes that depend on the rank alone, hidden friends above all: each one slows down the next.
#pragma once

#include <sycl/detail/buffer_access.hpp>
#include <sycl/detail/window_iterator.hpp>
#include <sycl/multi_ptr.hpp>

#ifdef __SHEAF_CHECK__
#include <sycl/detail/checked_subscript.hpp>
#endif

#include <iterator>
#include <limits>

namespace sycl {

template <class T, access::address_space Space> class atomic;

namespace detail {

/// A 0-dimensional accessor is kept as a 1-dimensional one with one element.
constexpr int at_least_1d(int dimensions) { return dimensions == 0 ? 1 : dimensions; }

template <class Index>
inline constexpr bool is_subscript =
    std::is_convertible_v<Index, std::size_t> && std::is_copy_constructible_v<Index>;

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

/// The base of every view.
template <int Rank> class accessor_extent {
public:
  std::size_t size() const noexcept { return m_window.size(); }
  std::size_t max_size() const noexcept { return std::numeric_limits<std::ptrdiff_t>::max(); }
  bool empty() const noexcept { return size() == 0; }
  std::size_t get_count() const noexcept { return size(); }
  range<Rank> get_range() const { return m_window; }

  friend bool operator==(const accessor_extent &a, const accessor_extent &b) noexcept {
    return a.m_identity == b.m_identity;
  }
  friend bool operator!=(const accessor_extent &a, const accessor_extent &b) noexcept {
    return a.m_identity != b.m_identity;
  }

protected:
  friend accessor_access;

  range<Rank> m_window;
  accessor_identity m_identity = 0;
};

// These stand in for the element in the members that only a 0-dimensional accessor has. Those are
// no templates, since built-in operators would not find such a conversion.
struct not_readable {};
struct not_assignable {
  explicit not_assignable(private_tag);
};

/// `View` says where the elements are, through `first()` and `whole()`.
template <class View, class Value, int Dimensions, access_mode Mode>
class accessor_interface : public View {
  using elements = elements_for<Mode, View::space>;
  static constexpr int rank = at_least_1d(Dimensions);
  static constexpr bool is_atomic = Mode == access_mode::atomic;
  using scalar =
      std::conditional_t<Dimensions != 0, not_readable,
                         std::conditional_t<is_atomic, atomic<Value, View::space>, Value &>>;

public:
  using value_type = Value;
  using reference = Value &;
  using const_reference = const Value &;
  using iterator = std::conditional_t<rank == 1, Value *, window_iterator<Value, rank>>;
  using const_iterator =
      std::conditional_t<rank == 1, const Value *, window_iterator<const Value, rank>>;
  using reverse_iterator = std::reverse_iterator<iterator>;
  using const_reverse_iterator = std::reverse_iterator<const_iterator>;
  using difference_type = std::ptrdiff_t;
  using size_type = std::size_t;

  size_type byte_size() const noexcept { return this->size() * sizeof(Value); }
  std::size_t get_size() const noexcept { return this->size() * sizeof(Value); }

  operator scalar() const { return elements::at(static_cast<Value *>(this->first())); }

#ifdef __SHEAF_CHECK__
  // The tag keeps these apart from those of files that are not checked.
  [[gnu::abi_tag("checked")]] decltype(auto) operator[](id<rank> index) const {
    static_assert(Dimensions > 0, "a 0-dimensional accessor has no subscript");
    return checked_subscript<Value, rank, elements, View::space>{
        static_cast<Value *>(this->first()), this->whole(), this->m_window, index}
        .element();
  }
  template <class Index, std::enable_if_t<is_subscript<Index>, int> = 0>
  [[gnu::abi_tag("checked")]] decltype(auto) operator[](Index subscript) const {
    static_assert(Dimensions > 0, "a 0-dimensional accessor has no subscript");
    // Any index will do to start with. Zeroing one is a loop, which keeps the pointer in memory.
    const checked_subscript<Value, rank, elements, View::space> start{
        static_cast<Value *>(this->first()), this->whole(), this->m_window, this->m_window};
    return start[static_cast<std::size_t>(subscript)];
  }
#else
  decltype(auto) operator[](id<rank> index) const {
    static_assert(Dimensions > 0, "a 0-dimensional accessor has no subscript");
    return elements::at(static_cast<Value *>(this->first()) + linear_index(index, this->whole()));
  }
  template <class Index, std::enable_if_t<is_subscript<Index>, int> = 0>
  decltype(auto) operator[](Index subscript) const {
    static_assert(Dimensions > 0, "a 0-dimensional accessor has no subscript");
    const auto index = static_cast<std::size_t>(subscript);
    auto *const first = static_cast<Value *>(this->first());
    if constexpr (rank == 1) {
      return elements::at(first + index);
    } else {
      const range<rank> whole = this->whole();
      const std::size_t stride = rank == 2 ? whole[1] : whole[1] * whole[rank - 1];
      return partial_subscript<Value, rank - 1, elements>{first + index * stride, whole[rank - 1]};
    }
  }
#endif

  iterator begin() const noexcept {
    if constexpr (rank == 1)
      return static_cast<Value *>(this->first());
    else
      return {static_cast<Value *>(this->first()), {this->whole(), this->m_window}};
  }
  iterator end() const noexcept { return begin() + this->size(); }
  const_iterator cbegin() const noexcept { return begin(); }
  const_iterator cend() const noexcept { return end(); }
  reverse_iterator rbegin() const noexcept { return reverse_iterator(end()); }
  reverse_iterator rend() const noexcept { return reverse_iterator(begin()); }
  const_reverse_iterator crbegin() const noexcept { return const_reverse_iterator(end()); }
  const_reverse_iterator crend() const noexcept { return const_reverse_iterator(begin()); }

protected:
  using assigned_value =
      std::conditional_t<Dimensions == 0 && !std::is_const_v<Value> && !is_atomic, Value,
                         not_assignable>;
};

/// In the class itself, since its own copy assignment would hide those of a base.
#define SHEAF_SCALAR_ASSIGNMENTS(Accessor)                                                         \
  const Accessor &operator=(const typename base::assigned_value &value) const {                    \
    *static_cast<DataT *>(this->first()) = value;                                                  \
    return *this;                                                                                  \
  }                                                                                                \
  const Accessor &operator=(typename base::assigned_value &&value) const {                         \
    *static_cast<DataT *>(this->first()) = static_cast<DataT &&>(value);                           \
    return *this;                                                                                  \
  }

} // namespace detail
} // namespace sycl
