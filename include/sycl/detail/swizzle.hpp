// A view of some of a vec's elements, in any order.
#pragma once

#include <sycl/detail/swizzle_words.hpp>
#include <sycl/detail/vec_members.hpp>

namespace sycl::detail {

constexpr bool is_vec_size(int size) { return (size >= 1 && size <= 4) || size == 8 || size == 16; }

/// Whether `Indices` make a swizzle of `Size` elements.
template <int Size, int... Indices>
inline constexpr bool is_swizzle_v =
    is_vec_size(sizeof...(Indices)) && ((Indices >= 0 && Indices < Size) && ...);

/// `Element` is const in a view of a const vec.
template <class Element, int... Indices>
class swizzle_view : public vec_members<swizzle_view<Element, Indices...>,
                                        std::remove_const_t<Element>, sizeof...(Indices)>,
                     public swizzle_words<swizzle_view<Element, Indices...>, sizeof...(Indices)> {
  static constexpr int count = sizeof...(Indices);
  using value = vec<std::remove_const_t<Element>, count>;

  /// Distinct powers of two add without a carry.
  static constexpr bool is_writable =
      !std::is_const_v<Element> && (0 + ... + (1 << Indices)) == (0 | ... | (1 << Indices));

  static constexpr int source_of(int index) {
    constexpr int sources[] = {Indices...};
    return sources[index];
  }

public:
  constexpr explicit swizzle_view(Element *elements) : m_elements(elements) {}
  constexpr swizzle_view(const swizzle_view &) = default;

  constexpr Element &operator[](int index) const { return m_elements[source_of(index)]; }

  template <int... Chosen, std::enable_if_t<is_swizzle_v<count, Chosen...>, int> = 0>
  constexpr auto swizzle() const {
    return swizzle_view<Element, source_of(Chosen)...>(m_elements);
  }

  /// Reads all of `source` first, since it may view the same vec.
  template <class Source = value, std::enable_if_t<is_writable && fits_v<Source, value>, int> = 0>
  constexpr const swizzle_view &operator=(const Source &source) const {
    const value copy(source);
    const Element *next = &copy[0];
    ((m_elements[Indices] = *next++), ...);
    return *this;
  }
  /// Hides the implicit assignment, which would rebind the view. Volatile, so that the template
  /// above is always preferred.
  void operator=(const volatile swizzle_view &) volatile = delete;

private:
  template <class, int> friend class sycl::vec;
  friend vec_members<swizzle_view, std::remove_const_t<Element>, count>;

  /// Every other element, or a run of them. The last of three stands in for their fourth.
  template <int First, int Step, int... I>
  static constexpr auto half_of(const swizzle_view &self, std::integer_sequence<int, I...>) {
    return self.swizzle<(First + Step * I < count ? First + Step * I : count - 1)...>();
  }

  Element *m_elements;
};

} // namespace sycl::detail
