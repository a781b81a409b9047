// PTX's video and dot-product instructions. Each operand is widened by its own signedness, so the
// arithmetic is exact. The result wraps, or with `_sat` is clamped, to its type.
#pragma once

#include <sycl/detail/elementwise.hpp>

#include <algorithm>
#include <limits>

namespace syclcompat {
namespace detail::extended {

using exact = std::int64_t;

template <class T> constexpr exact widen(T value) {
  static_assert(std::is_integral_v<T> && sizeof(T) <= 4, "operands are integers of up to 32 bits");
  return value;
}

/// The type of one of the `Count` parts of a word `T`.
template <int Count, class T, class Signed = sycl::detail::signed_of_size<4 / Count>>
using part_t = std::conditional_t<std::is_signed_v<T>, Signed, std::make_unsigned_t<Signed>>;

template <int Count, class T> constexpr std::int32_t part(T word, int index) {
  static_assert(std::is_integral_v<T> && sizeof(T) == 4, "operands are 32-bit integers");
  return static_cast<part_t<Count, T>>(word >> 32 / Count * index);
}

template <class Result> constexpr exact keep(exact value) { return value; }
template <class Result> constexpr exact saturate(exact value) {
  return std::clamp<exact>(value, std::numeric_limits<Result>::min(),
                           std::numeric_limits<Result>::max());
}

inline constexpr auto add = [](exact a, exact b) { return a + b; };
inline constexpr auto sub = [](exact a, exact b) { return a - b; };
inline constexpr auto absdiff = [](exact a, exact b) { return a < b ? b - a : a - b; };
inline constexpr auto min = [](exact a, exact b) { return a < b ? a : b; };
inline constexpr auto max = [](exact a, exact b) { return a < b ? b : a; };
/// Halves round away from zero.
inline constexpr auto avrg = [](exact a, exact b) { return (a + b + (a + b >= 0 ? 1 : 0)) >> 1; };

constexpr std::uint32_t clamp(std::uint32_t distance) { return std::min(distance, 32U); }
constexpr std::uint32_t wrap(std::uint32_t distance) { return distance % 32; }
constexpr exact shr(exact value, std::uint32_t distance) { return value >> distance; }
/// The exact result can need 65 bits. A huge one keeps its sign and its low word, and stays huge.
constexpr exact shl(exact value, std::uint32_t distance) {
  constexpr exact huge = exact{1} << 62;
  const auto bits = static_cast<std::uint64_t>(value) << distance;
  if (absdiff(value, 0) < huge >> distance) return static_cast<exact>(bits);
  return (value < 0 ? -huge : huge) + static_cast<std::uint32_t>(bits);
}

/// The word whose part `i` is `result(i)`.
template <int Count, class Part> constexpr std::uint32_t pack(Part result) {
  std::uint32_t word = 0;
  sycl::detail::for_each_index<Count>([&](int i) {
    word |= std::uint32_t{static_cast<part_t<Count, unsigned int>>(result(i))} << 32 / Count * i;
  });
  return word;
}

/// `start` plus every `term(i)`.
template <int Count, class Term> constexpr std::uint32_t sum(std::uint32_t start, Term term) {
  sycl::detail::for_each_index<Count>([&](int i) { start += static_cast<std::uint32_t>(term(i)); });
  return start;
}

/// A function from `i` to `operation` of part `i` of `a` and of `b`.
template <int Count, class A, class B, class Operation>
constexpr auto by_part(A a, B b, Operation operation) {
  return [=](int i) { return operation(part<Count>(a, i), part<Count>(b, i)); };
}

} // namespace detail::extended

#define SHEAF_EXTENDED_ARITHMETIC(name, operation, finish)                                         \
  template <class Result, class A, class B> constexpr Result name(A a, B b) {                      \
    namespace x = detail::extended;                                                                \
    return static_cast<Result>(x::finish<Result>(x::operation(x::widen(a), x::widen(b))));         \
  }                                                                                                \
  template <class Result, class A, class B, class C, class Then>                                   \
  constexpr Result name(A a, B b, C c, Then then) {                                                \
    namespace x = detail::extended;                                                                \
    const x::exact first = x::finish<Result>(x::operation(x::widen(a), x::widen(b)));              \
    return static_cast<Result>(then(first, x::widen(c)));                                          \
  }

#define SHEAF_EXTENDED_SHIFT(name, operation, limit, finish)                                       \
  template <class Result, class A> constexpr Result name(A a, std::uint32_t distance) {            \
    namespace x = detail::extended;                                                                \
    return static_cast<Result>(x::finish<Result>(x::operation(x::widen(a), x::limit(distance))));  \
  }                                                                                                \
  template <class Result, class A, class Then>                                                     \
  constexpr Result name(A a, std::uint32_t distance, std::uint32_t c, Then then) {                 \
    namespace x = detail::extended;                                                                \
    const x::exact first = x::finish<Result>(x::operation(x::widen(a), x::limit(distance)));       \
    return static_cast<Result>(then(first, x::widen(c)));                                          \
  }

// On each of `count` parts. Only the `_add` form reads its third operand: it adds all parts to it.
#define SHEAF_EXTENDED_PARTS(operation, count)                                                     \
  template <class Result, class A, class B>                                                        \
  constexpr Result extend_v##operation##count(A a, B b, Result) {                                  \
    namespace x = detail::extended;                                                                \
    return x::pack<count>(x::by_part<count>(a, b, x::operation));                                  \
  }                                                                                                \
  template <class Result, class A, class B>                                                        \
  constexpr Result extend_v##operation##count##_sat(A a, B b, Result) {                            \
    namespace x = detail::extended;                                                                \
    return x::pack<count>(x::by_part<count>(a, b, [](x::exact p, x::exact q) {                     \
      return x::saturate<x::part_t<count, Result>>(x::operation(p, q));                            \
    }));                                                                                           \
  }                                                                                                \
  template <class Result, class A, class B>                                                        \
  constexpr Result extend_v##operation##count##_add(A a, B b, Result c) {                          \
    namespace x = detail::extended;                                                                \
    return x::sum<count>(c, x::by_part<count>(a, b, x::operation));                                \
  }

#define SHEAF_EXTENDED(operation)                                                                  \
  SHEAF_EXTENDED_ARITHMETIC(extend_##operation, operation, keep)                                   \
  SHEAF_EXTENDED_ARITHMETIC(extend_##operation##_sat, operation, saturate)                         \
  SHEAF_EXTENDED_PARTS(operation, 2)                                                               \
  SHEAF_EXTENDED_PARTS(operation, 4)
SHEAF_EXTENDED(add)
SHEAF_EXTENDED(sub)
SHEAF_EXTENDED(absdiff)
SHEAF_EXTENDED(min)
SHEAF_EXTENDED(max)
SHEAF_EXTENDED_PARTS(avrg, 2)
SHEAF_EXTENDED_PARTS(avrg, 4)

#define SHEAF_EXTENDED_SHIFTS(operation, limit)                                                    \
  SHEAF_EXTENDED_SHIFT(extend_##operation##_##limit, operation, limit, keep)                       \
  SHEAF_EXTENDED_SHIFT(extend_##operation##_sat_##limit, operation, limit, saturate)
SHEAF_EXTENDED_SHIFTS(shl, clamp)
SHEAF_EXTENDED_SHIFTS(shl, wrap)
SHEAF_EXTENDED_SHIFTS(shr, clamp)
SHEAF_EXTENDED_SHIFTS(shr, wrap)

// A part for which the relation holds counts 1.
#define SHEAF_EXTENDED_COMPARE(count)                                                              \
  template <class A, class B, class Relation>                                                      \
  constexpr unsigned int extend_vcompare##count(A a, B b, Relation holds) {                        \
    return detail::extended::pack<count>(detail::extended::by_part<count>(a, b, holds));           \
  }                                                                                                \
  template <class A, class B, class Relation>                                                      \
  constexpr unsigned int extend_vcompare##count##_add(A a, B b, unsigned int c, Relation holds) {  \
    return detail::extended::sum<count>(c, detail::extended::by_part<count>(a, b, holds));         \
  }
SHEAF_EXTENDED_COMPARE(2)
SHEAF_EXTENDED_COMPARE(4)

#undef SHEAF_EXTENDED_COMPARE
#undef SHEAF_EXTENDED_SHIFTS
#undef SHEAF_EXTENDED
#undef SHEAF_EXTENDED_PARTS
#undef SHEAF_EXTENDED_SHIFT
#undef SHEAF_EXTENDED_ARITHMETIC

template <class A, class B>
using dot_product_acc_t =
    std::conditional_t<std::is_unsigned_v<A> && std::is_unsigned_v<B>, std::uint32_t, std::int32_t>;

/// `c` plus the dot product of the bytes of `a` and `b`.
template <class A, class B> dot_product_acc_t<A, B> dp4a(A a, B b, dot_product_acc_t<A, B> c) {
  namespace x = detail::extended;
  return x::sum<4>(c, [=](int i) { return x::part<4>(a, i) * x::part<4>(b, i); });
}
/// `c` plus the dot product of the halves of `a` and the two lower bytes of `b`.
template <class A, class B> dot_product_acc_t<A, B> dp2a_lo(A a, B b, dot_product_acc_t<A, B> c) {
  namespace x = detail::extended;
  return x::sum<2>(c, [=](int i) { return x::part<2>(a, i) * x::part<4>(b, i); });
}
template <class A, class B> dot_product_acc_t<A, B> dp2a_hi(A a, B b, dot_product_acc_t<A, B> c) {
  return syclcompat::dp2a_lo(a, static_cast<B>(b >> 16), c);
}

} // namespace syclcompat
