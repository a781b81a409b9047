// What `id` and `range` share: one to three numbers, with elementwise operators.
//
// Nothing here loops, so that ids become plain values as soon as a kernel is inlined.
#pragma once

#include <cstddef>
#include <type_traits>

namespace sycl::detail {

/// Lets Sheaf's own functions call constructors that the specification hides from users.
struct private_tag {};

/// Stands in for `size_t` as a conversion's target where there is more than one dimension.
struct not_a_number {};
template <int Dimensions>
using size_if_1d = std::conditional_t<Dimensions == 1, std::size_t, not_a_number>;

template <class T, class Result>
using if_integer = std::enable_if_t<
    std::is_integral_v<T> || (std::is_enum_v<T> && std::is_convertible_v<T, std::size_t>), Result>;

template <class Self, int Dimensions> class index_array {
  static_assert(Dimensions >= 1 && Dimensions <= 3, "SYCL has 1, 2 or 3 dimensions");

public:
  static constexpr int dimensions = Dimensions;

  constexpr std::size_t get(int dimension) const noexcept { return m_values[dimension]; }
  constexpr std::size_t &operator[](int dimension) noexcept { return m_values[dimension]; }
  constexpr std::size_t operator[](int dimension) const noexcept { return m_values[dimension]; }

  friend constexpr bool operator==(const Self &a, const Self &b) noexcept {
    return a[0] == b[0] && a[middle] == b[middle] && a[last] == b[last];
  }
  friend constexpr bool operator!=(const Self &a, const Self &b) noexcept { return !(a == b); }

#define SHEAF_INDEX_OPERATOR(op)                                                                   \
  friend constexpr Self operator op(const Self &a, const Self &b) noexcept {                       \
    return make(a[0] op b[0], a[middle] op b[middle], a[last] op b[last]);                         \
  }                                                                                                \
  template <class T>                                                                               \
  friend constexpr if_integer<T, Self> operator op(const Self &a, const T &b) noexcept {           \
    return a op make(b, b, b);                                                                     \
  }                                                                                                \
  template <class T>                                                                               \
  friend constexpr if_integer<T, Self> operator op(const T &a, const Self &b) noexcept {           \
    return make(a, a, a) op b;                                                                     \
  }
#define SHEAF_INDEX_ASSIGNING_OPERATOR(op)                                                         \
  SHEAF_INDEX_OPERATOR(op)                                                                         \
  friend constexpr Self &operator op## = (Self & a, const Self &b) noexcept { return a = a op b; } \
  template <class T>                                                                               \
  friend constexpr if_integer<T, Self &> operator op## = (Self & a, const T &b) noexcept {         \
    return a = a op b;                                                                             \
  }
  SHEAF_INDEX_ASSIGNING_OPERATOR(+)
  SHEAF_INDEX_ASSIGNING_OPERATOR(-)
  SHEAF_INDEX_ASSIGNING_OPERATOR(*)
  SHEAF_INDEX_ASSIGNING_OPERATOR(/)
  SHEAF_INDEX_ASSIGNING_OPERATOR(%)
  SHEAF_INDEX_ASSIGNING_OPERATOR(<<)
  SHEAF_INDEX_ASSIGNING_OPERATOR(>>)
  SHEAF_INDEX_ASSIGNING_OPERATOR(&)
  SHEAF_INDEX_ASSIGNING_OPERATOR(|)
  SHEAF_INDEX_ASSIGNING_OPERATOR(^)
  SHEAF_INDEX_OPERATOR(&&)
  SHEAF_INDEX_OPERATOR(||)
  SHEAF_INDEX_OPERATOR(<)
  SHEAF_INDEX_OPERATOR(>)
  SHEAF_INDEX_OPERATOR(<=)
  SHEAF_INDEX_OPERATOR(>=)
#undef SHEAF_INDEX_ASSIGNING_OPERATOR
#undef SHEAF_INDEX_OPERATOR

  friend constexpr Self operator+(const Self &a) noexcept { return a; }
  friend constexpr Self operator-(const Self &a) noexcept { return 0 - a; }
  friend constexpr Self &operator++(Self &a) noexcept { return a += 1; }
  friend constexpr Self &operator--(Self &a) noexcept { return a -= 1; }
  friend constexpr Self operator++(Self &a, int) noexcept { return ++a - 1; }
  friend constexpr Self operator--(Self &a, int) noexcept { return --a + 1; }

protected:
  static constexpr int middle = Dimensions / 2;
  static constexpr int last = Dimensions - 1;

  template <class... Sizes>
  constexpr explicit index_array(Sizes... values) noexcept : m_values{values...} {}

  /// From the values at 0, `middle` and `last`, some of which coincide.
  static constexpr Self make(std::size_t first, [[maybe_unused]] std::size_t second,
                             [[maybe_unused]] std::size_t third) noexcept {
    if constexpr (Dimensions == 1)
      return Self(first);
    else if constexpr (Dimensions == 2)
      return Self(first, third);
    else
      return Self(first, second, third);
  }

private:
  std::size_t m_values[Dimensions];
};

/// Row-major position of `index` within `extent`.
template <class Index, class Extent>
constexpr std::size_t linear_index(const Index &index, [[maybe_unused]] const Extent &extent) {
  if constexpr (Index::dimensions == 1)
    return index[0];
  else if constexpr (Index::dimensions == 2)
    return index[0] * extent[1] + index[1];
  else
    return (index[0] * extent[1] + index[1]) * extent[2] + index[2];
}

} // namespace sycl::detail
