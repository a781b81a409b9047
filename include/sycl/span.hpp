// sycl::span: C++20's std::span, for C++17 too.
#pragma once

#include <array>
#include <cstddef>
#include <iterator>
#include <memory>
#include <type_traits>

#if __cplusplus >= 202002L
#include <span>
#endif

namespace sycl {

inline constexpr std::size_t dynamic_extent = static_cast<std::size_t>(-1);

template <class T, std::size_t Extent = dynamic_extent> class span;

namespace detail {

template <class Container>
using data_element_t = std::remove_pointer_t<decltype(std::data(std::declval<Container &>()))>;

/// The number of elements that a contiguous container's type promises.
template <class Container> inline constexpr std::size_t extent_of = dynamic_extent;
template <class T, std::size_t N> inline constexpr std::size_t extent_of<T[N]> = N;
template <class T, std::size_t N> inline constexpr std::size_t extent_of<std::array<T, N>> = N;
template <class T, std::size_t N> inline constexpr std::size_t extent_of<span<T, N>> = N;
template <class Container>
inline constexpr std::size_t extent_v =
    extent_of<std::remove_cv_t<std::remove_reference_t<Container>>>;

template <class First, class EndOrCount>
constexpr std::size_t count_from([[maybe_unused]] First first, EndOrCount end) {
  if constexpr (std::is_convertible_v<EndOrCount, std::size_t>)
    return end;
  else
    return end - first;
}

template <std::size_t Extent> struct span_size {
  constexpr explicit span_size(std::size_t) noexcept {}
  constexpr std::size_t size() const noexcept { return Extent; }
};
template <> class span_size<dynamic_extent> {
public:
  constexpr explicit span_size(std::size_t count) noexcept : m_count(count) {}
  constexpr std::size_t size() const noexcept { return m_count; }

private:
  std::size_t m_count;
};

} // namespace detail

template <class T, std::size_t Extent> class span : public detail::span_size<Extent> {
  template <class Container>
  using if_holds_elements =
      std::enable_if_t<std::is_convertible_v<detail::data_element_t<Container> (*)[], T (*)[]>,
                       decltype(void(std::size(std::declval<Container &>())), 0)>;

public:
  using element_type = T;
  using value_type = std::remove_cv_t<T>;
  using size_type = std::size_t;
  using difference_type = std::ptrdiff_t;
  using pointer = T *;
  using const_pointer = const T *;
  using reference = T &;
  using const_reference = const T &;
  using iterator = T *;
  using reverse_iterator = std::reverse_iterator<iterator>;
  static constexpr size_type extent = Extent;

  template <size_type E = Extent, std::enable_if_t<E == 0 || E == dynamic_extent, int> = 0>
  constexpr span() noexcept : span(nullptr, 0) {}
  constexpr span(pointer first, size_type count) noexcept
      : detail::span_size<Extent>(count), m_data(first) {}
  /// A template, so that a count of 0 is not taken for a null pointer.
  template <class End, std::enable_if_t<std::is_convertible_v<End *, const T *>, int> = 0>
  constexpr span(pointer first, End *last) noexcept : span(first, last - first) {}
#ifdef __cpp_lib_ranges
  template <std::contiguous_iterator First, class EndOrCount>
    requires(
        !std::is_pointer_v<First> &&
        std::is_convertible_v<std::remove_reference_t<std::iter_reference_t<First>> (*)[], T (*)[]>)
  constexpr span(First first, EndOrCount end)
      : span(std::to_address(first), detail::count_from(first, end)) {}
#endif

  template <
      class Container, if_holds_elements<Container> = 0,
      std::enable_if_t<Extent == dynamic_extent || Extent == detail::extent_v<Container>, int> = 0>
  // NOLINTNEXTLINE(bugprone-forwarding-reference-overload): it copies a span just as well
  constexpr span(Container &&elements) : span(std::data(elements), std::size(elements)) {}
  template <
      class Container, if_holds_elements<Container> = 0,
      std::enable_if_t<Extent != dynamic_extent && detail::extent_v<Container> == dynamic_extent,
                       long> = 0>
  constexpr explicit span(Container &&elements) : span(std::data(elements), Extent) {}

  constexpr size_type size_bytes() const noexcept { return this->size() * sizeof(T); }
  [[nodiscard]] constexpr bool empty() const noexcept { return this->size() == 0; }
  constexpr pointer data() const noexcept { return m_data; }
  constexpr reference operator[](size_type index) const { return m_data[index]; }
  constexpr reference front() const { return *m_data; }
  constexpr reference back() const { return end()[-1]; }

  constexpr iterator begin() const noexcept { return m_data; }
  constexpr iterator end() const noexcept { return m_data + this->size(); }
  constexpr reverse_iterator rbegin() const noexcept { return reverse_iterator(end()); }
  constexpr reverse_iterator rend() const noexcept { return reverse_iterator(begin()); }

  constexpr span<T> first(size_type count) const { return {m_data, count}; }
  constexpr span<T> last(size_type count) const { return {end() - count, count}; }
  constexpr span<T> subspan(size_type offset, size_type count = dynamic_extent) const {
    return {m_data + offset, count == dynamic_extent ? this->size() - offset : count};
  }
  template <size_type Count> constexpr span<T, Count> first() const { return subspan<0, Count>(); }
  template <size_type Count> constexpr span<T, Count> last() const {
    static_assert(Count <= Extent, "the span has fewer elements");
    return {end() - Count, Count};
  }
  template <size_type Offset, size_type Count = dynamic_extent> constexpr auto subspan() const {
    constexpr bool to_end = Count == dynamic_extent;
    static_assert(Offset <= Extent && (to_end || Count <= Extent - Offset),
                  "the span has fewer elements");
    constexpr size_type left = to_end && Extent != dynamic_extent ? Extent - Offset : Count;
    return span<T, left>(subspan(Offset, Count));
  }

private:
  pointer m_data;
};

template <class First, class EndOrCount>
span(First, EndOrCount) -> span<std::remove_reference_t<decltype(*std::declval<First>())>>;
template <class Container>
span(Container &&) -> span<detail::data_element_t<Container>, detail::extent_v<Container>>;

template <class T, std::size_t Extent>
span<const std::byte, Extent == dynamic_extent ? Extent : Extent * sizeof(T)>
as_bytes(span<T, Extent> elements) noexcept {
  return {reinterpret_cast<const std::byte *>(elements.data()), elements.size_bytes()};
}
template <class T, std::size_t Extent, std::enable_if_t<!std::is_const_v<T>, int> = 0>
span<std::byte, Extent == dynamic_extent ? Extent : Extent * sizeof(T)>
as_writable_bytes(span<T, Extent> elements) noexcept {
  return {reinterpret_cast<std::byte *>(elements.data()), elements.size_bytes()};
}

} // namespace sycl

#ifdef __cpp_lib_ranges
template <class T, std::size_t Extent>
inline constexpr bool std::ranges::enable_borrowed_range<sycl::span<T, Extent>> = true;
template <class T, std::size_t Extent>
inline constexpr bool std::ranges::enable_view<sycl::span<T, Extent>> = true;
#endif
