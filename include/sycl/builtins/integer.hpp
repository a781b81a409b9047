// The integer functions. Those that take floating point too are in common.hpp.
#pragma once

#include <sycl/detail/builtin_call.hpp>

#include <limits>

namespace sycl {
namespace detail::integer {

__extension__ using int128 = __int128;
__extension__ using uint128 = unsigned __int128;

template <class T> inline constexpr int width = sizeof(T) * 8;

/// Twice as wide, with the same signedness.
template <class T>
using doubled =
    std::conditional_t<sizeof(T) == 8, std::conditional_t<std::is_signed_v<T>, int128, uint128>,
                       std::conditional_t<std::is_signed_v<T>, signed_of_size<2 * sizeof(T)>,
                                          std::make_unsigned_t<signed_of_size<2 * sizeof(T)>>>>;

/// The bits, in a type whose arithmetic wraps and is not promoted to int.
template <class T> constexpr auto wrapping(T x) { return static_cast<bits_of<T>>(x) + 0U; }

template <class T> T abs_diff(T x, T y) {
  return static_cast<T>(x < y ? wrapping(y) - wrapping(x) : wrapping(x) - wrapping(y));
}

template <class T> T add_sat(T x, T y) {
  using limits = std::numeric_limits<T>;
  if (y > 0) return x > limits::max() - y ? limits::max() : static_cast<T>(x + y);
  return x < limits::min() - y ? limits::min() : static_cast<T>(x + y);
}

template <class T> T sub_sat(T x, T y) {
  using limits = std::numeric_limits<T>;
  if (y > 0) return x < limits::min() + y ? limits::min() : static_cast<T>(x - y);
  return x > limits::max() + y ? limits::max() : static_cast<T>(x - y);
}

template <class T> T hadd(T x, T y) { return static_cast<T>((x & y) + ((x ^ y) >> 1)); }
template <class T> T rhadd(T x, T y) { return static_cast<T>((x | y) - ((x ^ y) >> 1)); }

template <class T> int clz(T x) {
  if (x == 0) return width<T>;
  return sizeof(T) == 8 ? __builtin_clzll(wrapping(x))
                        : __builtin_clz(wrapping(x)) - (32 - width<T>);
}
template <class T> int ctz(T x) {
  if (x == 0) return width<T>;
  return sizeof(T) == 8 ? __builtin_ctzll(wrapping(x)) : __builtin_ctz(wrapping(x));
}
template <class T> int popcount(T x) {
  return sizeof(T) == 8 ? __builtin_popcountll(wrapping(x)) : __builtin_popcount(wrapping(x));
}

template <class T> doubled<T> product(T x, T y) {
  using wide = decltype(doubled<T>() * std::conditional_t<std::is_signed_v<T>, int, unsigned>());
  return static_cast<doubled<T>>(static_cast<wide>(x) * y);
}
template <class T> T mul_hi(T x, T y) { return static_cast<T>(product(x, y) >> width<T>); }
template <class T> T mad_hi(T a, T b, T c) {
  return static_cast<T>(wrapping(mul_hi(a, b)) + wrapping(c));
}
template <class T> T mad_sat(T a, T b, T c) {
  using limits = std::numeric_limits<T>;
  const auto exact = static_cast<doubled<T>>(product(a, b) + c);
  if (exact > limits::max()) return limits::max();
  return exact < limits::min() ? limits::min() : static_cast<T>(exact);
}
template <class T> T mul24(T x, T y) { return static_cast<T>(wrapping(x) * wrapping(y)); }
template <class T> T mad24(T x, T y, T z) {
  return static_cast<T>(wrapping(x) * wrapping(y) + wrapping(z));
}

template <class T> T rotate(T x, T count) {
  const auto left = wrapping(count) % width<T>;
  return static_cast<T>(wrapping(x) << left | wrapping(x) >> (width<T> - left) % width<T>);
}

} // namespace detail::integer

#define SHEAF_INTEGER(name, arity) SHEAF_BUILTIN(name, integer, arity, detail::integer::name)
SHEAF_INTEGER(abs_diff, 2)
SHEAF_INTEGER(add_sat, 2)
SHEAF_INTEGER(sub_sat, 2)
SHEAF_INTEGER(hadd, 2)
SHEAF_INTEGER(rhadd, 2)
SHEAF_INTEGER(clz, 1)
SHEAF_INTEGER(ctz, 1)
SHEAF_INTEGER(popcount, 1)
SHEAF_INTEGER(mul_hi, 2)
SHEAF_INTEGER(mad_hi, 3)
SHEAF_INTEGER(mad_sat, 3)
SHEAF_INTEGER(mul24, 2)
SHEAF_INTEGER(mad24, 3)
SHEAF_INTEGER(rotate, 2)
#undef SHEAF_INTEGER

template <class High, class Low, class T = detail::element_t<detail::integer_call<1, High>>,
          std::enable_if_t<sizeof(T) <= 4 &&
                               std::is_same_v<detail::value_t<Low>,
                                              detail::with_element_t<High, detail::bits_of<T>>>,
                           int> = 0>
detail::with_element_t<High, detail::integer::doubled<T>> upsample(High high, Low low) {
  using wide = detail::integer::doubled<T>;
  return detail::generate<detail::with_element_t<High, wide>>([&](int i) {
    const auto upper = detail::integer::wrapping(static_cast<wide>(detail::element_at(high, i)));
    return upper << detail::integer::width<T> | detail::element_at(low, i);
  });
}

} // namespace sycl
