// A view of some of a vec's elements, in any order.
#pragma once

#include <sycl/detail/vec_members.hpp>

namespace sycl::detail {

/// `Element` is const in a view of a const vec.
template <class Element, int... Indices>
class swizzle_view : public vec_members<swizzle_view<Element, Indices...>,
                                        std::remove_const_t<Element>, sizeof...(Indices)> {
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

  template <int... Chosen, std::enable_if_t<all_below<count, Chosen...>, int> = 0>
  constexpr auto swizzle() const {
    return swizzle_view<Element, source_of(Chosen)...>(m_elements);
  }

  /// Reads all of `source` first, since it may view the same vec.
  template <class Source = value, std::enable_if_t<is_writable && fits_v<Source, value>, int> = 0>
  constexpr const swizzle_view &operator=(const Source &source) const {
    const auto elements = generate<value>([&](int i) { return element_at(source, i); });
    for_each_index<count>([&](int i) { (*this)[i] = elements[i]; });
    return *this;
  }
  /// Hides the implicit assignment, which would rebind the view. Volatile, so that the template
  /// above is always preferred.
  void operator=(const volatile swizzle_view &) volatile = delete;

private:
  Element *m_elements;
};

} // namespace sycl::detail
