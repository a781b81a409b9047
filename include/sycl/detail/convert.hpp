// Converts one number to another type under a rounding mode.
//
// No target is asked to change its mode: the nearest value is found, and then stepped if it lies
// on the wrong side.
#pragma once

#include <sycl/detail/elementwise.hpp>
#include <sycl/detail/libm.hpp>

#include <limits>

namespace sycl {

enum class rounding_mode { automatic, rte, rtz, rtp, rtn };

namespace detail {

/// The neighbour of `x`, which is not NaN, above or below it.
template <class T> T next_float(T x, bool upward) {
  using bits = bits_of<T>;
  if (x == 0)
    return upward ? std::numeric_limits<T>::denorm_min() : -std::numeric_limits<T>::denorm_min();
  const bits grow = (x > 0) == upward ? 1 : bits(-1);
  return sycl::bit_cast<T>(static_cast<bits>(sycl::bit_cast<bits>(x) + grow));
}

/// Leaves truncation to the cast that follows. The automatic mode is that of the source's type.
template <rounding_mode Mode, class T> T round_to_whole(T x) {
  if constexpr (Mode == rounding_mode::rte || Mode == rounding_mode::automatic)
    return libm::rint(x);
  else if constexpr (Mode == rounding_mode::rtp)
    return libm::ceil(x);
  else if constexpr (Mode == rounding_mode::rtn)
    return libm::floor(x);
  else
    return x;
}

/// The sign of `rounded - exact`, computed without rounding.
template <class Float, class From> int rounding_error_sign(Float rounded, From exact) {
  using wide = std::conditional_t<is_narrow_float_v<Float>, float, Float>;
  if constexpr (std::is_integral_v<From>) {
    // The maximum, if it rounds at all, rounds up to a value that `From` cannot hold.
    constexpr wide beyond = wide(2) * static_cast<wide>(std::numeric_limits<From>::max() / 2 + 1);
    if (static_cast<wide>(rounded) >= beyond) return 1;
    if (static_cast<wide>(rounded) < static_cast<wide>(std::numeric_limits<From>::min())) return -1;
  }
  const auto back = static_cast<From>(static_cast<wide>(rounded));
  return (back > exact) - (back < exact);
}

template <class To, rounding_mode Mode, class From> To convert(From x) {
  constexpr bool is_directed =
      Mode == rounding_mode::rtz || Mode == rounding_mode::rtp || Mode == rounding_mode::rtn;
  constexpr bool to_float = is_float_v<To> || is_narrow_float_v<To>;
  if constexpr (std::is_same_v<From, std::byte>) {
    return detail::convert<To, Mode>(static_cast<unsigned char>(x));
  } else if constexpr (is_narrow_float_v<From> && !std::is_same_v<To, From>) {
    return detail::convert<To, Mode>(static_cast<float>(x));
  } else if constexpr (std::is_floating_point_v<From> && !to_float && !std::is_same_v<To, bool>) {
    return static_cast<To>(round_to_whole<Mode>(x));
  } else if constexpr (to_float && is_directed &&
                       std::numeric_limits<From>::digits > std::numeric_limits<To>::digits) {
    const auto nearest = static_cast<To>(x);
    const bool upward = Mode == rounding_mode::rtp || (Mode == rounding_mode::rtz && x <= 0);
    const bool overshot = rounding_error_sign(nearest, x) == (upward ? -1 : 1);
    return overshot ? next_float(nearest, upward) : nearest;
  } else {
    return static_cast<To>(x);
  }
}

} // namespace detail
} // namespace sycl
