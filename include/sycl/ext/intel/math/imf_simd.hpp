// CUDA's SIMD intrinsics, on the two halves or the four bytes of a word. In a name, `s` or `u` says
// whether those are signed, and `ss` or `us` that the result saturates.
#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <type_traits>

namespace sycl::detail {

template <int Parts, bool IsSigned>
using word_part =
    std::conditional_t<Parts == 2, std::conditional_t<IsSigned, std::int16_t, std::uint16_t>,
                       std::conditional_t<IsSigned, std::int8_t, std::uint8_t>>;

/// Gives `operation` each pair of parts as ints, and packs the low bits of its results.
template <class Part, bool Saturates, class Operation>
unsigned for_each_part(unsigned a, unsigned b, Operation operation) {
  using limits = std::numeric_limits<Part>;
  unsigned packed = 0;
  for (unsigned shift = 0; shift < 32; shift += 8 * sizeof(Part)) {
    int result = operation(static_cast<Part>(a >> shift), static_cast<Part>(b >> shift));
    if (Saturates) result = std::clamp<int>(result, limits::min(), limits::max());
    packed |= unsigned{static_cast<std::make_unsigned_t<Part>>(result)} << shift;
  }
  return packed;
}

} // namespace sycl::detail

namespace sycl::ext::intel::math {

// `value` is computed from the parts `x` and `y`.
#define SHEAF_PARTS(parts, is_signed, saturates, a, b, value)                                      \
  sycl::detail::for_each_part<sycl::detail::word_part<parts, is_signed>, saturates>(               \
      a, b, [](int x, [[maybe_unused]] int y) -> int { return value; })
#define SHEAF_UNARY(name, saturates, value)                                                        \
  template <class T> unsigned name##2(T a) {                                                       \
    return SHEAF_PARTS(2, true, saturates, a, 0, value);                                           \
  }                                                                                                \
  template <class T> unsigned name##4(T a) { return SHEAF_PARTS(4, true, saturates, a, 0, value); }
#define SHEAF_BINARY(name, is_signed, saturates, value)                                            \
  template <class T> unsigned name##2(T a, T b) {                                                  \
    return SHEAF_PARTS(2, is_signed, saturates, a, b, value);                                      \
  }                                                                                                \
  template <class T> unsigned name##4(T a, T b) {                                                  \
    return SHEAF_PARTS(4, is_signed, saturates, a, b, value);                                      \
  }
#define SHEAF_BOTH_SIGNS(name, value)                                                              \
  SHEAF_BINARY(name##s, true, false, value) SHEAF_BINARY(name##u, false, false, value)
// A comparison gives all bits or none, and its `set` form gives 1 or 0.
#define SHEAF_COMPARISON(name, op)                                                                 \
  SHEAF_BOTH_SIGNS(vcmp##name, x op y ? -1 : 0) SHEAF_BOTH_SIGNS(vset##name, x op y)

SHEAF_UNARY(vabs, false, x < 0 ? -x : x)
SHEAF_UNARY(vabsss, true, x < 0 ? -x : x)
SHEAF_UNARY(vneg, false, -x)
SHEAF_UNARY(vnegss, true, -x)
SHEAF_BINARY(vadd, false, false, x + y)
SHEAF_BINARY(vaddss, true, true, x + y)
SHEAF_BINARY(vaddus, false, true, x + y)
SHEAF_BINARY(vsub, false, false, x - y)
SHEAF_BINARY(vsubss, true, true, x - y)
SHEAF_BINARY(vsubus, false, true, x - y)
SHEAF_BINARY(vhaddu, false, false, (x + y) / 2)
SHEAF_BINARY(vcmpeq, false, false, x == y ? -1 : 0)
SHEAF_BINARY(vcmpne, false, false, x != y ? -1 : 0)
SHEAF_BINARY(vseteq, false, false, x == y)
SHEAF_BINARY(vsetne, false, false, x != y)
// Halves round away from zero.
SHEAF_BOTH_SIGNS(vavg, (x + y + (x + y < 0 ? -1 : 1)) / 2)
SHEAF_BOTH_SIGNS(vabsdiff, x < y ? y - x : x - y)
SHEAF_BOTH_SIGNS(vmax, std::max(x, y))
SHEAF_BOTH_SIGNS(vmin, std::min(x, y))
SHEAF_COMPARISON(ge, >=)
SHEAF_COMPARISON(gt, >)
SHEAF_COMPARISON(le, <=)
SHEAF_COMPARISON(lt, <)

#define SHEAF_SUM_OF_DIFFERENCES(sign)                                                             \
  template <class T> unsigned vsad##sign##2(T a, T b) {                                            \
    const unsigned parts = math::vabsdiff##sign##2(a, b);                                          \
    return (parts & 0xffff) + (parts >> 16);                                                       \
  }                                                                                                \
  template <class T> unsigned vsad##sign##4(T a, T b) {                                            \
    const unsigned parts = math::vabsdiff##sign##4(a, b);                                          \
    return (parts & 0xff) + (parts >> 8 & 0xff) + (parts >> 16 & 0xff) + (parts >> 24);            \
  }
SHEAF_SUM_OF_DIFFERENCES(s)
SHEAF_SUM_OF_DIFFERENCES(u)

#undef SHEAF_SUM_OF_DIFFERENCES
#undef SHEAF_COMPARISON
#undef SHEAF_BOTH_SIGNS
#undef SHEAF_BINARY
#undef SHEAF_UNARY
#undef SHEAF_PARTS

} // namespace sycl::ext::intel::math
