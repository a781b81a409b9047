// Conversions whose names give their types and their rounding, such as `float2int_rn`.
#pragma once

#include <sycl/bit_cast.hpp>
#include <sycl/detail/convert.hpp>
#include <sycl/half_type.hpp>

namespace sycl::detail {

/// A result that an integer cannot hold becomes its nearest limit, and a NaN becomes zero.
template <class To, rounding_mode Mode, class From> To convert_saturating(From x) {
  if constexpr (std::is_integral_v<To>) {
    using wide = std::conditional_t<std::is_same_v<From, double>, double, float>;
    using limits = std::numeric_limits<To>;
    constexpr wide beyond = wide(2) * static_cast<wide>(limits::max() / 2 + 1);
    const wide whole = detail::round_to_whole<Mode>(static_cast<wide>(x));
    if (whole >= beyond) return limits::max();
    if (whole <= static_cast<wide>(limits::min())) return limits::min();
    return __builtin_isnan(whole) ? 0 : static_cast<To>(whole);
  } else {
    return detail::convert<To, Mode>(x);
  }
}

} // namespace sycl::detail

namespace sycl::ext::intel::math {

// NOLINTBEGIN(bugprone-macro-parentheses)
#define SHEAF_CONVERSION(name, Source, Result, mode)                                               \
  template <class To = Result, class From = Source> To name(From x) {                              \
    return sycl::detail::convert_saturating<Result, rounding_mode::mode>(static_cast<Source>(x));  \
  }
#define SHEAF_ROUNDINGS(name, Source, Result)                                                      \
  SHEAF_CONVERSION(name##_rn, Source, Result, rte)                                                 \
  SHEAF_CONVERSION(name##_rz, Source, Result, rtz)                                                 \
  SHEAF_CONVERSION(name##_ru, Source, Result, rtp)                                                 \
  SHEAF_CONVERSION(name##_rd, Source, Result, rtn)
#define SHEAF_BOTH_WAYS(Real, whole, Whole)                                                        \
  SHEAF_ROUNDINGS(Real##2##whole, Real, Whole)                                                     \
  SHEAF_ROUNDINGS(whole##2##Real, Whole, Real)
#define SHEAF_WITH_INTEGERS(Real)                                                                  \
  SHEAF_BOTH_WAYS(Real, int, int)                                                                  \
  SHEAF_BOTH_WAYS(Real, uint, unsigned)                                                            \
  SHEAF_BOTH_WAYS(Real, ll, long long)                                                             \
  SHEAF_BOTH_WAYS(Real, ull, unsigned long long)
#define SHEAF_SAME_BITS(name, Source, Result)                                                      \
  template <class To = Result, class From = Source> To name(From x) {                              \
    return sycl::bit_cast<Result>(static_cast<Source>(x));                                         \
  }

SHEAF_WITH_INTEGERS(half)
SHEAF_WITH_INTEGERS(float)
SHEAF_WITH_INTEGERS(double)
SHEAF_BOTH_WAYS(half, short, short)
SHEAF_BOTH_WAYS(half, ushort, unsigned short)
SHEAF_ROUNDINGS(double2float, double, float)
SHEAF_ROUNDINGS(float2half, float, half)
SHEAF_CONVERSION(double2half, double, half, rte)
SHEAF_CONVERSION(half2float, half, float, rte)
SHEAF_SAME_BITS(float_as_int, float, int)
SHEAF_SAME_BITS(float_as_uint, float, unsigned)
SHEAF_SAME_BITS(int_as_float, int, float)
SHEAF_SAME_BITS(uint_as_float, unsigned, float)
SHEAF_SAME_BITS(double_as_longlong, double, long long)
SHEAF_SAME_BITS(longlong_as_double, long long, double)
// NOLINTEND(bugprone-macro-parentheses)

#undef SHEAF_SAME_BITS
#undef SHEAF_WITH_INTEGERS
#undef SHEAF_BOTH_WAYS
#undef SHEAF_ROUNDINGS
#undef SHEAF_CONVERSION

template <class To = int, class From = double> To double2hiint(From x) {
  return static_cast<int>(math::double_as_longlong(x) >> 32);
}
template <class To = int, class From = double> To double2loint(From x) {
  return static_cast<int>(math::double_as_longlong(x));
}
template <class To = double, class From = int> To hiloint2double(From high, From low) {
  return sycl::bit_cast<double>(static_cast<std::uint64_t>(high) << 32 |
                                static_cast<std::uint32_t>(low));
}

} // namespace sycl::ext::intel::math
