// The operators of vec, its swizzles and marray. Argument-dependent lookup finds them through the
// base class `enabled`. One template each, rather than friends of every vector type, keeps both
// the header and each instantiation quick to compile.
#pragma once

#include <sycl/detail/elementwise.hpp>
#include <sycl/detail/fusible.hpp>

namespace sycl::detail {

/// Whether `A` is a vector that `B` fits. Lookup brings many other types here, such as iterators
/// over vectors, and nothing is asked of those.
template <class A, class B, bool = is_vector_v<A>> inline constexpr bool leads_v = false;
template <class A, class B> inline constexpr bool leads_v<A, B, true> = fits_v<B, value_t<A>>;

/// The vector type in which a binary operation takes place, if there is one.
template <class A, class B>
using common_vector_t = std::enable_if_t<leads_v<A, B> || leads_v<B, A>,
                                         value_t<std::conditional_t<leads_v<A, B>, A, B>>>;

// Which elements an operator takes. Those of an marray may be the program's own numbers.
template <class T> inline constexpr bool has_arithmetic = !std::is_same_v<T, std::byte>;
template <class T> inline constexpr bool has_order = true;
template <class T> inline constexpr bool has_real_arithmetic = has_arithmetic<T> && has_order<T>;
template <class T>
inline constexpr bool has_bits =
    has_order<T> && !std::is_floating_point_v<T> && !is_narrow_float_v<T>;
template <class T> inline constexpr bool has_integer_arithmetic = has_arithmetic<T> && has_bits<T>;
template <class T> inline constexpr bool has_comparison = true;

/// A scalar beside a vector.
template <class T> struct repeated {
  T value;
  constexpr const T &operator[](int) const { return value; }
};

/// Something to index, for a `Vector` or for a scalar that stands beside one.
template <class Vector, class Operand> constexpr auto elements_of(const Operand &operand) {
  if constexpr (std::is_same_v<Operand, Vector>)
    return __builtin_addressof(operand[0]);
  else
    return repeated<element_t<Vector>>{static_cast<element_t<Vector>>(operand)};
}

template <class T> constexpr T complement(const T &bits) { return static_cast<T>(~bits); }
/// As in C++, a bool is promoted first, so some bits are always set.
constexpr bool complement(bool) { return true; }

namespace vector_operators {

/// The parameter keeps an marray's base apart from its first element's, so that it takes no room.
template <class> struct enabled {};

// Swizzles are evaluated first, so that all of one size share the code of the operation.
#define SHEAF_VECTOR_OPERATION(op, Result, takes, element)                                         \
  template <class A, class B, class V = common_vector_t<A, B>>                                     \
  constexpr std::enable_if_t<takes<element_t<V>>, Result> operator op(const A &a, const B &b) {    \
    if constexpr (std::is_same_v<A, value_t<A>> && std::is_same_v<B, value_t<B>>) {                \
      return generate<Result>(                                                                     \
          [x = elements_of<V>(a), y = elements_of<V>(b)](int i) { return element; });              \
    } else {                                                                                       \
      return static_cast<const value_t<A> &>(a) op static_cast<const value_t<B> &>(b);             \
    }                                                                                              \
  }
#define SHEAF_VECTOR_BINARY(op, Result, takes, outcome)                                            \
  SHEAF_VECTOR_OPERATION(op, Result, takes, outcome(x[i] op y[i]))
// The left side is a forwarding reference because a swizzle is a temporary.
#define SHEAF_VECTOR_ARITHMETIC_BY(op, takes, element)                                             \
  SHEAF_VECTOR_OPERATION(op, V, takes, static_cast<element_t<V>>(element))                         \
  template <class A, class V = value_t<std::decay_t<A>>, class B = V,                              \
            std::enable_if_t<leads_v<V, B> && takes<element_t<V>> && std::is_assignable_v<A &, V>, \
                             int> = 0>                                                             \
  constexpr A &operator op## = (A && a, const B &b) {                                              \
    a = a op b;                                                                                    \
    return a;                                                                                      \
  }
#define SHEAF_VECTOR_ARITHMETIC(op, takes) SHEAF_VECTOR_ARITHMETIC_BY(op, takes, x[i] op y[i])
SHEAF_VECTOR_ARITHMETIC_BY(+, has_arithmetic, detail::fusible_sum(x[i], y[i]))
SHEAF_VECTOR_ARITHMETIC_BY(-, has_arithmetic, detail::fusible_difference(x[i], y[i]))
SHEAF_VECTOR_ARITHMETIC(*, has_arithmetic)
SHEAF_VECTOR_ARITHMETIC(/, has_arithmetic)
SHEAF_VECTOR_ARITHMETIC(%, has_integer_arithmetic)
SHEAF_VECTOR_ARITHMETIC(<<, has_integer_arithmetic)
SHEAF_VECTOR_ARITHMETIC(>>, has_integer_arithmetic)
SHEAF_VECTOR_ARITHMETIC(&, has_bits)
SHEAF_VECTOR_ARITHMETIC(|, has_bits)
SHEAF_VECTOR_ARITHMETIC(^, has_bits)
SHEAF_VECTOR_BINARY(&&, mask_t<V>, has_real_arithmetic, SHEAF_TRUTH)
SHEAF_VECTOR_BINARY(||, mask_t<V>, has_real_arithmetic, SHEAF_TRUTH)
SHEAF_VECTOR_BINARY(==, mask_t<V>, has_comparison, SHEAF_TRUTH)
SHEAF_VECTOR_BINARY(!=, mask_t<V>, has_comparison, SHEAF_TRUTH)
SHEAF_VECTOR_BINARY(<, mask_t<V>, has_order, SHEAF_TRUTH)
SHEAF_VECTOR_BINARY(>, mask_t<V>, has_order, SHEAF_TRUTH)
SHEAF_VECTOR_BINARY(<=, mask_t<V>, has_order, SHEAF_TRUTH)
SHEAF_VECTOR_BINARY(>=, mask_t<V>, has_order, SHEAF_TRUTH)
#undef SHEAF_VECTOR_ARITHMETIC
#undef SHEAF_VECTOR_ARITHMETIC_BY
#undef SHEAF_VECTOR_BINARY
#undef SHEAF_VECTOR_OPERATION

// DPC++ shifts bytes by an integer, as std::byte does.
template <class V, class Count>
using if_shifts_bytes = std::enable_if_t<
    is_vector_v<V> && std::is_same_v<element_t<V>, std::byte> && std::is_integral_v<Count>, V>;
#define SHEAF_BYTE_SHIFT(op)                                                                       \
  template <class A, class Count, class V = if_shifts_bytes<value_t<A>, Count>>                    \
  constexpr V operator op(const A &a, Count count) {                                               \
    return generate<V>([&](int i) { return a[i] op count; });                                      \
  }                                                                                                \
  template <class A, class Count, class = if_shifts_bytes<std::decay_t<A>, Count>>                 \
  constexpr A &operator op## = (A && a, Count count) {                                             \
    a = a op count;                                                                                \
    return a;                                                                                      \
  }
SHEAF_BYTE_SHIFT(<<)
SHEAF_BYTE_SHIFT(>>)
#undef SHEAF_BYTE_SHIFT

#define SHEAF_VECTOR_UNARY(op, Result, takes, result)                                              \
  template <class A>                                                                               \
  constexpr std::enable_if_t<is_vector_v<A> && takes<element_t<A>>, Result> operator op(           \
      const A &a) {                                                                                \
    return generate<Result>([&](int i) { return result; });                                        \
  }
SHEAF_VECTOR_UNARY(+, value_t<A>, has_arithmetic, +a[i])
SHEAF_VECTOR_UNARY(-, value_t<A>, has_arithmetic, -a[i])
SHEAF_VECTOR_UNARY(~, value_t<A>, has_bits, detail::complement(a[i]))
SHEAF_VECTOR_UNARY(!, mask_t<A>, has_real_arithmetic, SHEAF_TRUTH(!a[i]))
#undef SHEAF_VECTOR_UNARY

template <class A, class V = value_t<std::decay_t<A>>>
using if_steps = std::enable_if_t<is_vector_v<V> && has_real_arithmetic<element_t<V>> &&
                                      !(shape<V>::is_vec && std::is_same_v<element_t<V>, bool>) &&
                                      std::is_assignable_v<A &, V>,
                                  V>;
#define SHEAF_VECTOR_STEP(op, assign)                                                              \
  template <class A, class V = if_steps<A>> constexpr A &operator op(A &&a) {                      \
    return a assign element_t<V>(1);                                                               \
  }                                                                                                \
  template <class A, class V = if_steps<A>> constexpr V operator op(A &&a, int) {                  \
    const V old = a;                                                                               \
    op a;                                                                                          \
    return old;                                                                                    \
  }
SHEAF_VECTOR_STEP(++, +=)
SHEAF_VECTOR_STEP(--, -=)
#undef SHEAF_VECTOR_STEP

} // namespace vector_operators

/// Whether `Parts` are `Count` scalars that convert to `T`.
template <class T, std::size_t Count, class... Parts>
inline constexpr bool are_elements_v =
    sizeof...(Parts) == Count && (std::is_convertible_v<const Parts &, T> && ...);

/// Whether `Parts`, some of them vectors, hold exactly `Count` elements of type `T` between them.
template <class T, std::size_t Count, class... Parts>
inline constexpr bool concatenate_to_v =
    sizeof...(Parts) > 1 && !are_elements_v<T, Count, Parts...> &&
    (std::size_t(0) + ... + shape<Parts>::size) == Count &&
    (std::is_convertible_v<const element_t<Parts> &, T> && ...);

/// Copies the elements of a scalar or vector, and returns where the next ones go.
template <class T, class Part> constexpr T *append_elements(T *to, const Part &part) {
  for_each_index<shape<Part>::size>([&](int i) { to[i] = static_cast<T>(element_at(part, i)); });
  return to + shape<Part>::size;
}

/// Stands in for the element type as a conversion's target where there are several elements.
struct not_a_scalar {};

} // namespace sycl::detail
