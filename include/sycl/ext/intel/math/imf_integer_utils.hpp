// CUDA's integer intrinsics. Each converts its arguments to the type that its name implies.
#pragma once

#include <sycl/builtins.hpp>

namespace sycl::ext::intel::math {

// NOLINTBEGIN(bugprone-macro-parentheses)
#define SHEAF_UNARY(name, Argument, Result, value)                                                 \
  template <class T = Argument> Result name(T given) {                                             \
    const auto x = static_cast<Argument>(given);                                                   \
    return static_cast<Result>(value);                                                             \
  }
#define SHEAF_BINARY(name, Type, function)                                                         \
  template <class T = Type> Type name(T x, T y) {                                                  \
    return sycl::function(static_cast<Type>(x), static_cast<Type>(y));                             \
  }
// NOLINTEND(bugprone-macro-parentheses)

SHEAF_UNARY(brev, unsigned, unsigned, __builtin_bitreverse32(x))
SHEAF_UNARY(brevll, unsigned long long, unsigned long long, __builtin_bitreverse64(x))
SHEAF_UNARY(clz, unsigned, int, sycl::clz(x))
SHEAF_UNARY(clzll, unsigned long long, int, sycl::clz(x))
SHEAF_UNARY(ffs, unsigned, int, x == 0 ? 0 : sycl::ctz(x) + 1)
SHEAF_UNARY(ffsll, unsigned long long, int, x == 0 ? 0 : sycl::ctz(x) + 1)
SHEAF_UNARY(popc, unsigned, int, sycl::popcount(x))
SHEAF_UNARY(popcll, unsigned long long, int, sycl::popcount(x))
SHEAF_BINARY(umax, unsigned, max)
SHEAF_BINARY(umin, unsigned, min)
SHEAF_BINARY(llmax, long long, max)
SHEAF_BINARY(llmin, long long, min)
SHEAF_BINARY(ullmax, unsigned long long, max)
SHEAF_BINARY(ullmin, unsigned long long, min)
SHEAF_BINARY(uhadd, unsigned, hadd)
SHEAF_BINARY(rhadd, int, rhadd)
SHEAF_BINARY(urhadd, unsigned, rhadd)
SHEAF_BINARY(mulhi, int, mul_hi)
SHEAF_BINARY(umulhi, unsigned, mul_hi)
SHEAF_BINARY(mul64hi, long long, mul_hi)
SHEAF_BINARY(umul64hi, unsigned long long, mul_hi)

#undef SHEAF_BINARY
#undef SHEAF_UNARY

using sycl::max;
using sycl::min;

template <class T = int> std::enable_if_t<std::is_integral_v<T>, int> hadd(T x, T y) {
  return sycl::hadd(static_cast<int>(x), static_cast<int>(y));
}

// These two ignore all but the low 24 bits of each factor.
template <class T = unsigned> unsigned umul24(T x, T y) {
  return (x & 0xffffffU) * (y & 0xffffffU);
}
template <class T = int> int mul24(T x, T y) {
  const auto extended = [](T v) { return ((v & 0xffffffU) ^ 0x800000U) - 0x800000U; };
  return static_cast<int>(extended(x) * extended(y));
}

template <class T = int, class U = unsigned> unsigned sad(T x, T y, U sum) {
  const auto a = static_cast<int>(x), b = static_cast<int>(y);
  return static_cast<unsigned>(sycl::max(a, b)) - static_cast<unsigned>(sycl::min(a, b)) + sum;
}
template <class T = unsigned> unsigned usad(T x, T y, T sum) {
  return sycl::abs_diff(static_cast<unsigned>(x), static_cast<unsigned>(y)) + sum;
}

/// Each of the selector's four low nibbles picks one of the eight bytes of `low` and `high`.
template <class T = unsigned> unsigned byte_perm(T low, T high, T selector) {
  const std::uint64_t bytes = static_cast<std::uint64_t>(high) << 32 | static_cast<unsigned>(low);
  unsigned result = 0;
  for (int i = 0; i < 4; ++i)
    result |= static_cast<unsigned>(bytes >> 8 * (selector >> 4 * i & 7) & 0xff) << 8 * i;
  return result;
}

} // namespace sycl::ext::intel::math
