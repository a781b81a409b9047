// sycl::vec: an aligned array with elementwise operations. It uses no vector types, because on the
// CPU it is the work-items that fill the vector lanes.
#pragma once

#include <sheaf/abi/builtins.hpp>
#include <sycl/detail/swizzle.hpp>
#include <sycl/detail/type_aliases.hpp>

namespace sycl {

struct elem {
  static constexpr int x = 0, y = 1, z = 2, w = 3;
  static constexpr int r = 0, g = 1, b = 2, a = 3;
  static constexpr int s0 = 0, s1 = 1, s2 = 2, s3 = 3, s4 = 4, s5 = 5, s6 = 6, s7 = 7;
  static constexpr int s8 = 8, s9 = 9, sA = 10, sB = 11, sC = 12, sD = 13, sE = 14, sF = 15;
};

template <class DataT, int NumElements>
class vec : public detail::vec_members<vec<DataT, NumElements>, DataT, NumElements>,
            public detail::swizzle_words<vec<DataT, NumElements>, NumElements> {
  static_assert(detail::is_vec_size(NumElements),
                "a vec has 1, 2, 3, 4, 8 or 16 elements; marray has any number");

  static constexpr std::size_t stored = NumElements == 3 ? 4 : NumElements;
  static constexpr std::size_t bytes = sizeof(DataT) * stored;

public:
  vec() = default;
  template <int N = NumElements, std::enable_if_t<(N > 1), int> = 0>
  constexpr explicit vec(const DataT &value) : m_elements() {
    *this = value;
  }
  // A lone pack would count as a default constructor, and make the class not trivial.
  template <
      class First, class... Rest,
      std::enable_if_t<
          NumElements != 3 && detail::are_elements_v<DataT, NumElements, First, Rest...>, int> = 0>
  constexpr vec(const First &first, const Rest &...rest)
      : m_elements{static_cast<DataT>(first), static_cast<DataT>(rest)...} {}
  // Clang would fill the padding with a loop, which keeps the vec in memory.
  template <class X, class Y, class Z,
            std::enable_if_t<detail::are_elements_v<DataT, NumElements, X, Y, Z>, char> = 0>
  constexpr vec(const X &x, const Y &y, const Z &z)
      : m_elements{static_cast<DataT>(x), static_cast<DataT>(y), static_cast<DataT>(z), DataT()} {}
  template <
      class First, class... Rest,
      std::enable_if_t<detail::concatenate_to_v<DataT, NumElements, First, Rest...>, long> = 0>
  constexpr vec(const First &first, const Rest &...rest) : m_elements() {
    DataT *next = detail::append_elements(m_elements, first);
    ((next = detail::append_elements(next, rest)), ...);
  }
  template <
      class Element, int... Indices,
      std::enable_if_t<
          std::is_same_v<const Element, const DataT> && sizeof...(Indices) == NumElements, int> = 0>
  constexpr vec(const detail::swizzle_view<Element, Indices...> &source)
      : vec(source.m_elements[Indices]...) {}

  template <class T, std::enable_if_t<std::is_convertible_v<const T &, DataT>, int> = 0>
  constexpr vec &operator=(const T &value) {
    const auto element = static_cast<DataT>(value);
    detail::for_each_index<NumElements>([&](int i) { m_elements[i] = element; });
    return *this;
  }

  /// As in DPC++, any vec takes the bits of the mask that comparing it yields.
  template <class T, std::enable_if_t<(NumElements > 1) && !std::is_same_v<T, DataT> &&
                                          std::is_same_v<T, detail::signed_of_size<sizeof(DataT)>>,
                                      int> = 0>
  constexpr vec &operator=(const vec<T, NumElements> &mask) {
    if constexpr (std::is_same_v<DataT, bool>)
      return *this = mask.template convert<bool>();
    else
      return *this = mask.template as<vec>();
  }

  constexpr DataT &operator[](int index) { return aligned(m_elements)[index]; }
  constexpr const DataT &operator[](int index) const { return aligned(m_elements)[index]; }

  template <int... Indices,
            std::enable_if_t<detail::is_swizzle_v<NumElements, Indices...>, int> = 0>
  constexpr detail::swizzle_view<DataT, Indices...> swizzle() {
    return detail::swizzle_view<DataT, Indices...>(aligned(m_elements));
  }
  template <int... Indices,
            std::enable_if_t<detail::is_swizzle_v<NumElements, Indices...>, int> = 0>
  constexpr detail::swizzle_view<const DataT, Indices...> swizzle() const {
    return detail::swizzle_view<const DataT, Indices...>(aligned(m_elements));
  }

private:
  friend detail::vec_members<vec, DataT, NumElements>;

  /// Every other element, or a run of them. The padding of three elements is their fourth.
  template <int First, int Step, class Self, int... I>
  static constexpr auto half_of(Self &self, std::integer_sequence<int, I...>) {
    using element = std::conditional_t<std::is_const_v<Self>, const DataT, DataT>;
    return detail::swizzle_view<element, (First + Step * I)...>(aligned(self.m_elements));
  }

  static constexpr std::size_t alignment = bytes < 64 ? bytes : 64;

  /// A reference to one element would forget the whole's alignment, which wide loads need.
  template <class T> static constexpr T *aligned(T *elements) {
    if (!__builtin_is_constant_evaluated() && sheaf::on_device())
      static_cast<void>(__builtin_assume_aligned(elements, alignment));
    return elements;
  }

  alignas(alignment) DataT m_elements[stored];
};

template <class T, class... Rest, std::enable_if_t<(std::is_same_v<T, Rest> && ...), int> = 0,
          std::enable_if_t<!detail::is_vector_v<T>, int> = 0>
vec(T, Rest...) -> vec<T, 1 + sizeof...(Rest)>;
template <class Element, int... Indices>
vec(detail::swizzle_view<Element, Indices...>)
    -> vec<std::remove_const_t<Element>, sizeof...(Indices)>;

} // namespace sycl
